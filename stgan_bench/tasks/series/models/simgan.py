"""SimGAN: Golany, Freedman and Radinsky, "SimGANs: Simulator-Based Generative Adversarial Networks for ECG Synthesis
to Improve Deep ECG Classification", ICML 2020.

The generator also has to satisfy the differential equation of a simulated heart. Departures: one GAN reads the class,
where the paper trains one for each. A beat keeps its units, and is brought to the simulator's range only for that loss.
The phase advances by exactly one turn in a beat, and a dense layer stands for the generator's first two convolutions.
"""

import math
from typing import Literal, override

import numpy as np
import torch
from pydantic import NonNegativeFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Phase
from stgan_bench.errors import UserError
from stgan_bench.nn.adversary import Game, Rates
from stgan_bench.nn.mlp import mlp
from stgan_bench.sources.timelines.heartbeats import ANGLES, WAVES, phases
from stgan_bench.tasks.series.encoding.categories import OTHER
from stgan_bench.tasks.series.models.dcgan import Downsampler, Upsampler
from stgan_bench.tasks.series.models.gan import GANSettings, SeriesGAN, alternating
from stgan_bench.tasks.series.windows import Labelled, SeriesSpec, Windows

LOW, HIGH = -0.01563, 0.042557  # of a simulated beat
WAVE_NOISE, DOUBLINGS = 0.01, 5


class Settings(GANSettings, Rates):
    network: Literal["dcgan", "dense"]
    noise: PositiveInt
    width: PositiveInt
    simulator_weight: NonNegativeFloat


def euler_error(z: Tensor, waves: Tensor, theta: Tensor) -> Tensor:
    """How far each beat, (B, T), is from a solution of dz/dt = F. `waves` is (B, 3, 5): a, b and the angles."""
    (a, b, angles), steps = waves[:, :, None].unbind(1), z.shape[1]
    delta = theta[:, None] - angles
    baseline = 0.005 * torch.sin(math.pi / 720 * torch.arange(steps, device=z.device))
    slope = -(a * delta * torch.exp(-delta.square() / (2 * b.square()))).sum(2) - z + baseline
    return (steps * z.diff() - slope[:, :-1]).square().mean(1)


class SimGAN(SeriesGAN[Settings]):
    waves: Tensor  # of each label
    is_simulated: Tensor  # whether the simulator has that class
    theta: Tensor

    def __init__(self, spec: SeriesSpec, settings: Settings) -> None:
        if "N" not in spec.labels or not set(spec.labels) <= {*WAVES, "Q", OTHER}:  # Q is the class of unknown beats
            raise UserError(
                "simgan needs heartbeats that are labelled N, S, V or F: data=mitbih, data=toy_beats, "
                "or your own WFDB records with their .atr files."
            )
        if settings.conditioning not in ("cgan", "acgan"):
            raise UserError("simgan's equation depends on the class, so model.conditioning is cgan or acgan.")
        super().__init__(spec, settings)
        s, labels, window, features = settings, self.labelling, spec.window, spec.features
        noise, read, outputs = s.noise + labels.classes, features + labels.read, 1 + labels.named
        self.generator: nn.Module
        self.discriminator: nn.Module
        if s.network == "dcgan":
            widths = [s.width * 2**depth for depth in range(DOUBLINGS)]
            self.generator = Upsampler(noise, widths[::-1], window, features, nn.ReLU)
            self.discriminator = Downsampler(read, widths, window, outputs, norm=True)
            for weight in (weight for weight in self.parameters() if weight.ndim > 1):
                nn.init.normal_(weight, std=0.02)
        else:
            self.generator = mlp(noise, s.width, window * features).append(nn.Unflatten(1, (window, features)))
            self.discriminator = nn.Sequential(nn.Flatten(), mlp(window * read, s.width, outputs))
        constants = {
            "waves": np.array([[*WAVES.get(label, WAVES["N"]), ANGLES] for label in spec.labels]),
            "is_simulated": np.isin(spec.labels, list(WAVES)),
            "theta": phases(window),
        }
        for name, values in constants.items():
            self.register_buffer(name, torch.tensor(values, dtype=torch.float32), persistent=False)

    @override
    def fake(self, labels: Tensor) -> Tensor:
        z = torch.randn(len(labels), self.settings.noise, device=self.device)
        return self.squash(self.generator(self.labelling.attach(z, labels)))

    def simulator_loss(self, real: Labelled, shown: Tensor) -> Losses:
        """On the first lead."""
        if not self.settings.simulator_weight:
            return {}
        beat = self.in_real_units((shown + 1) / 2 if self.bounded else shown)[..., 0].float()
        low, high = beat.amin(1, keepdim=True), beat.amax(1, keepdim=True)
        z, waves = LOW + (HIGH - LOW) * (beat - low) / (high - low + 1e-8), self.waves[real.label]
        errors = euler_error(z, waves + WAVE_NOISE * torch.randn_like(waves), self.theta)
        return {"simulator": self.settings.simulator_weight * (errors * self.is_simulated[real.label]).mean()}

    @override
    def phases(self, train: Windows) -> list[Phase]:
        s = self.settings
        generator, discriminator = s.adams(self.generator, self.discriminator)
        batching: Literal["apart", "together"] = "apart" if s.network == "dcgan" else "together"
        game = Game(s, self.discriminator, discriminator, self.labelling, batching=batching)
        draw = self.labelled_batches(train)
        updates = alternating(draw, self.pair, game, self.discriminator, generator, 1, self.simulator_loss)
        return [s.phase("joint", updates, generator, discriminator)]
