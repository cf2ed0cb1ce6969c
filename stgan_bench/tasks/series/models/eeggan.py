"""EEG-GAN: Hartmann, Schirrmeister and Ball, "EEG-GAN: Generative adversarial networks for electroencephalograhic
(EEG) brain signals", 2018.

Both networks grow from a coarse signal to the whole one, a stage at a time. Departures: it takes any length and several
channels, and it can read labels. Upsampling is linear.
"""

import math
from typing import override

import torch
import torch.nn.functional as F
from pydantic import NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Phase
from stgan_bench.nn.adversary import Choice, Game, unit_slopes
from stgan_bench.nn.descent import adam
from stgan_bench.tasks.series.models.gan import GANSettings, SeriesGAN, alternating
from stgan_bench.tasks.series.windows import Labelled, SeriesSpec, Windows

SHORTEST, MOST_STAGES, DRIFT = 12, 6, 1e-3


class Settings(GANSettings):
    noise: PositiveInt
    channels: PositiveInt
    kernel: PositiveInt
    stage_iterations: NonNegativeInt
    one_sided: bool
    critic_steps: PositiveInt
    lr: PositiveFloat
    objective: Choice = "wasserstein_gp"


class Equalised(nn.Module):
    """A convolution whose weights are N(0, 1), and are scaled as they are used, so that all learn at the same pace."""

    def __init__(self, inputs: int, outputs: int, kernel: int = 1, stride: int = 1, gain: float = 2) -> None:
        super().__init__()
        self.weight, self.bias = nn.Parameter(torch.randn(outputs, inputs, kernel)), nn.Parameter(torch.zeros(outputs))
        self.scale, self.stride = math.sqrt(gain / (inputs * kernel)), stride
        self.padding = kernel // 2 * (stride == 1)

    @override
    def forward(self, x: Tensor) -> Tensor:
        return F.conv1d(x, self.scale * self.weight, self.bias, self.stride, self.padding)


def doubled(x: Tensor) -> Tensor:
    """Linear interpolation along the last axis."""
    before, after = torch.cat([x[..., :1], x[..., :-1]], 2), torch.cat([x[..., 1:], x[..., -1:]], 2)
    return torch.stack([x.lerp(before, 0.25), x.lerp(after, 0.25)], 3).flatten(2)


def halved(x: Tensor, times: int = 1) -> Tensor:
    return F.avg_pool1d(x, 2**times) if times else x


class Generator(nn.Module):
    def __init__(self, noise: int, width: int, kernel: int, seed_length: int, stages: int, features: int) -> None:
        super().__init__()
        self.width, self.seed = width, Equalised(noise, width * seed_length)
        self.layers = nn.ModuleList(Equalised(width, width, kernel) for _ in range(2 * stages))
        self.outputs = nn.ModuleList(Equalised(width, features, gain=1) for _ in range(stages))

    @override
    def forward(self, z: Tensor, stage: int, blend: Tensor | None) -> Tensor:
        h = F.leaky_relu(self.seed(z[..., None]), 0.2).view(len(z), self.width, -1)
        for block in range(stage + 1):
            skipped = h = doubled(h)
            for layer in (self.layers[2 * block], self.layers[2 * block + 1]):
                h = F.leaky_relu(layer(h), 0.2)
                h = h * (h.square().mean(1, keepdim=True) + 1e-8).rsqrt()
        x = self.outputs[stage](h)
        return x if blend is None else self.outputs[stage - 1](skipped).lerp(x, blend)


class Critic(nn.Module):
    def __init__(self, inputs: int, width: int, kernel: int, seed_length: int, stages: int, outputs: int) -> None:
        super().__init__()
        self.inputs = nn.ModuleList(nn.Sequential(Equalised(inputs, width), nn.LeakyReLU(0.2)) for _ in range(stages))
        self.blocks = nn.ModuleList()
        for stage in range(stages):
            layers = [Equalised(width + (not stage), width, kernel), Equalised(width, width, kernel)]
            layers.append(Equalised(width, width, 2, stride=2))
            self.blocks.append(nn.Sequential(*(part for layer in layers for part in (layer, nn.LeakyReLU(0.2)))))
        self.head = Equalised(width * seed_length, outputs, gain=1)

    @override
    def forward(self, x: Tensor, stage: int, blend: Tensor | None) -> Tensor:
        h = self.inputs[stage](x)
        for block in range(stage, 0, -1):
            h = self.blocks[block](h)
            if block == stage and blend is not None:
                h = self.inputs[stage - 1](halved(x)).lerp(h, blend)
        variety = (h.var(0, correction=0) + 1e-8).sqrt().mean()  # of the batch, by which a collapse shows
        h = self.blocks[0](torch.cat([h, variety.expand(len(h), 1, h.shape[2])], 1))
        return self.head(h.reshape(len(h), -1, 1))[..., 0]


class EEGGAN(SeriesGAN[Settings]):
    def __init__(self, spec: SeriesSpec, settings: Settings) -> None:
        super().__init__(spec, settings)
        s, labels = settings, self.labelling
        self.stages = min(max((spec.window // SHORTEST).bit_length() - 1, 1), MOST_STAGES)
        seed_length = -(-spec.window // 2**self.stages)
        self.spare = (
            seed_length * 2**self.stages - spec.window
        )  # steps past the window's end, which the critic sees as 0
        sizes = s.channels, s.kernel | 1, seed_length, self.stages
        self.generator = Generator(s.noise + labels.classes, *sizes, spec.features)
        self.critic = Critic(spec.features + labels.read, *sizes, 1 + labels.named)

    def _generated(self, labels: Tensor, stage: int, blend: Tensor | None) -> Tensor:
        """(B, T, D), at the stage's resolution. A bounded scale has no squashing here: exports are clipped."""
        z = self.labelling.attach(torch.randn(len(labels), self.settings.noise, device=self.device), labels)
        return self.generator(z, stage, blend).mT[:, : self._length(stage)]

    def _length(self, stage: int) -> int:
        return self.window >> (self.stages - 1 - stage)

    @override
    def fake(self, labels: Tensor) -> Tensor:
        x = self._generated(labels, self.stages - 1, None)
        return (x + 1) / 2 if self.bounded else x

    def scaled_penalty(self, slopes: Tensor, on_real: Tensor, on_fake: Tensor) -> Tensor:
        """Only slopes above 1 count, and only by as much as the critic is ahead. The last term keeps it near 0."""
        r, f = on_real.mean(), on_fake.mean()
        drift = DRIFT / (self.settings.penalty_weight or 1) * (r + f).square()
        return (r - f).detach().relu() * (slopes - 1).relu().square() + drift

    @override
    def phases(self, train: Windows) -> list[Phase]:
        s, last, draw = self.settings, self.stages - 1, self.labelled_batches(train)
        optimizers = [adam(network, lr=s.lr, betas=(0.0, 0.99)) for network in (self.generator, self.critic)]
        penalty = self.scaled_penalty if s.one_sided else unit_slopes
        game = Game(s, self.critic, optimizers[1], self.labelling, batching="apart", penalty=penalty)

        def grow(stage: int) -> Phase:
            fading = min(s.stage_iterations, s.iterations) / 2 * bool(stage)
            padding = ((self.window + self.spare) >> (last - stage)) - self._length(stage)

            def blend() -> Tensor | None:
                return (self.iteration / fading).clamp(max=1) if fading else None

            def coarse() -> Labelled:
                x, labels = draw()
                return Labelled(halved(self.centre(x).mT, last - stage).mT, labels)

            updates = alternating(
                coarse,
                lambda real: (real.x, self._generated(real.label, stage, blend())),
                game,
                lambda x: self.critic(F.pad(x.mT, (0, padding)), stage, blend()),
                optimizers[0],
                s.critic_steps,
            )
            if stage == last:
                return s.phase("joint", updates, *optimizers)
            return Phase(
                f"length_{self._length(stage)}", s.stage_iterations // (1 if stage else 2), updates, optimizers
            )

        return [grow(stage) for stage in range(0 if s.stage_iterations else last, self.stages)]
