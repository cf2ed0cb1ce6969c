"""MoGAN: Mauro, Luca, Longa, Lepri and Pappalardo, "Generating mobility networks with generative adversarial
networks", EPJ Data Science 11:58, 2022. A DCGAN on a day's matrix, seen as an image.

`paper` follows the authors' code, with its batch-norm epsilon of 0.8 and batch statistics at sampling time.
Departures: any number of tiles works, by cropping; and the schedule counts iterations instead of epochs.
"""

from functools import partial
from typing import Annotated, Literal, override

import torch
import torch.nn.functional as F
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Losses, Model, Phase, Schedule, Update
from stgan_bench.nn.adversary import Adversary, Game, Rates
from stgan_bench.nn.descent import adam, descend
from stgan_bench.nn.fast.products import Linear
from stgan_bench.nn.scaling import Scaler
from stgan_bench.nn.settings import Fraction
from stgan_bench.tasks.mobility.days import CitySpec, random_days

BatchNorm = partial(nn.BatchNorm2d, track_running_stats=False)
LeakyReLU = partial(nn.LeakyReLU, 0.2, inplace=True)


class Settings(Schedule, Adversary, Rates):
    scaling: Literal["none", "log", "sqrt"]
    blur: Annotated[float, Field(gt=0, le=1)]
    noise: PositiveInt
    channels: PositiveInt
    generator_epsilon: PositiveFloat
    discriminator_channels: PositiveInt
    discriminator_epsilon: PositiveFloat | None
    dropout: Fraction
    batch_size: Annotated[int, Field(ge=2)]
    weight_decay: NonNegativeFloat


class UpConvolution(nn.Conv2d):
    """Nearest-neighbour upsampling by two, then a 3×3 convolution: one transposed convolution, at 4/9 of the work."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs, 3, padding=1)

    @override
    def forward(self, x: Tensor) -> Tensor:
        # Each input pixel covers a 2×2 block, so its 4×4 kernel is the 3×3 one summed over such blocks.
        kernel = 4 * F.avg_pool2d(F.pad(self.weight, (1, 1, 1, 1)), 2, stride=1)
        return F.conv_transpose2d(x, kernel.flip(2, 3).transpose(0, 1), self.bias, stride=2, padding=1)


class ToImage(nn.Conv2d):
    """A 3×3 convolution to one channel, as a product with all nine taps and a sum of their shifted results.

    A CPU's convolution kernels work on blocks of 16 output channels, and would waste 15 of them.
    """

    def __init__(self, inputs: int) -> None:
        super().__init__(inputs, 1, 3, padding=1)

    @override
    def forward(self, x: Tensor) -> Tensor:
        taps = x.permute(0, 2, 3, 1).flatten(1, 2) @ self.weight[0].flip(1, 2).flatten(1)  # (B, H·W, 9)
        return F.fold(taps.mT, x.shape[2:], 3, padding=1) + self.get_parameter("bias")


class Generator(nn.Module):
    def __init__(self, tiles: int, noise: int, channels: int, epsilon: float) -> None:
        super().__init__()
        self.tiles, self.side, narrow = tiles, -(-tiles // 4), -(-channels // 2)
        self.project = Linear(noise, channels * self.side**2)
        self.layers = nn.Sequential(
            BatchNorm(channels),
            *(UpConvolution(channels, channels), BatchNorm(channels, epsilon), LeakyReLU()),
            *(UpConvolution(channels, narrow), BatchNorm(narrow, epsilon), LeakyReLU()),
            ToImage(narrow),
        )

    @override
    def forward(self, z: Tensor) -> Tensor:
        seed = self.project(z).view(len(z), self.side, self.side, -1).permute(0, 3, 1, 2)  # channels last
        return self.layers(seed)[:, 0, : self.tiles, : self.tiles]


class Discriminator(nn.Module):
    def __init__(self, tiles: int, channels: int, dropout: float, epsilon: float | None) -> None:
        super().__init__()
        self.layers, widths = nn.Sequential(), [1, *(channels * 2**depth for depth in range(4))]
        for depth in range(4):
            self.layers.extend(
                [nn.Conv2d(widths[depth], widths[depth + 1], 3, 2, 1), LeakyReLU(), nn.Dropout2d(dropout)]
            )
            if depth and epsilon:
                self.layers.append(BatchNorm(widths[depth + 1], epsilon))
        self.head = Linear(widths[-1] * (-(-tiles // 16)) ** 2, 1)

    @override
    def forward(self, days: Tensor) -> Tensor:
        return self.head(self.layers(days[..., None].permute(0, 3, 1, 2)).flatten(1))


class MoGAN(Model):
    used: Tensor  # the pairs of tiles that have any trip

    def __init__(self, spec: CitySpec, settings: Settings) -> None:
        super().__init__()
        self.settings = s = settings
        self.scaler = None if s.scaling == "none" else Scaler(s.scaling, spec.tiles, spec.tiles)
        self.register_buffer("used", torch.ones(spec.tiles, spec.tiles))
        self.generator = Generator(spec.tiles, s.noise, s.channels, s.generator_epsilon)
        self.discriminator = Discriminator(spec.tiles, s.discriminator_channels, s.dropout, s.discriminator_epsilon)
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d | nn.BatchNorm2d):
                nn.init.normal_(layer.weight, float(isinstance(layer, nn.BatchNorm2d)), 0.02)

    def blurred(self, days: Tensor) -> Tensor:
        """Noise in the middle of [count, count + 1) hides the whole numbers, which would give real days away."""
        return days + ((1 - self.settings.blur) / 2 + self.settings.blur * torch.rand_like(days))

    @override
    def prepare(self, train: Tensor) -> None:
        if self.scaler:
            self.scaler.fit(self.blurred(train))
            self.used = (train.amax(0) > 0).float()

    def scaled(self, days: Tensor) -> Tensor:
        return self.used * self.scaler(self.blurred(days)) if self.scaler else days

    def generate(self) -> Tensor:
        """Always a whole batch, since batch norm uses its statistics."""
        output = self.generator(torch.randn(self.settings.batch_size, self.settings.noise, device=self.device))
        return self.used * output if self.scaler else output.relu()

    @override
    def sample(self, n: int, context: None = None) -> Tensor:
        output = torch.cat([self.generate() for _ in range(0, n, self.settings.batch_size)])[:n]
        return self.scaler.inverse(output).floor() if self.scaler else output

    @override
    def phases(self, train: Tensor) -> list[Phase]:
        s = self.settings
        generator = adam(self.generator, lr=s.generator_lr, betas=s.betas, decay=s.weight_decay)
        discriminator = adam(self.discriminator, lr=s.discriminator_lr, betas=s.betas, decay=s.weight_decay)
        game = Game(s, self.discriminator, discriminator, batching="apart", scale=0.5)

        def train_both(days: Tensor) -> Losses:
            fake, real = self.generate(), self.scaled(days)
            loss = game.generator_loss(self.discriminator, real, fake)
            descend(generator, loss)
            return {"generator": loss} | game.train_discriminator(self.discriminator, real, fake)

        return [
            s.phase("joint", [Update(train_both, partial(random_days, train, s.batch_size))], generator, discriminator)
        ]
