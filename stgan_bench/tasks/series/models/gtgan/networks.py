"""GT-GAN's four networks, and how they are joined. Sequences are (B, T, D), and latents (T, H, B)."""

from typing import override

import torch
import torch.nn.functional as F
from torch import Tensor

from stgan_bench.contracts import Abilities
from stgan_bench.errors import UserError
from stgan_bench.nn.cde import NeuralCDE
from stgan_bench.nn.gaps import spline_filled
from stgan_bench.tasks.series.models.gan import SeriesGAN
from stgan_bench.tasks.series.models.gtgan.flow import Flow
from stgan_bench.tasks.series.models.gtgan.gru_ode import Network
from stgan_bench.tasks.series.models.gtgan.noise import noise_path
from stgan_bench.tasks.series.models.gtgan.settings import Settings
from stgan_bench.tasks.series.windows import Conditions, SeriesSpec

SPREAD = 1 / 8  # a centred decoder takes the latents to be 1/2 ± this


class Networks(SeriesGAN[Settings]):
    can = Abilities(times=True)

    def __init__(self, spec: SeriesSpec, settings: Settings) -> None:
        super().__init__(spec, settings, takes_gaps=True)
        s, labels = settings, self.labelling
        if s.output != "linear" and not self.bounded:
            raise UserError(
                f"model.scaling={s.scaling} model.emphasis={s.emphasis} gives negative values: add model.output=linear."
            )
        if s.iterations and not (s.autoencoder_iterations or s.joint_autoencoder):
            raise UserError("The autoencoder would never train: add model.joint_autoencoder=true.")
        if s.step_noise > self.latent_width():
            raise UserError(f"model.step_noise={s.step_noise} is more than the noise's {self.latent_width()} channels.")
        self.encoder = NeuralCDE(spec.window, spec.features, s.hidden, s.encoder_solver)
        self.decoder = Network(s.hidden, s.hidden, s.decoder_layers, s.euler_steps, spec.features)
        self.discriminator = Network(
            spec.features + labels.read, s.hidden, s.discriminator_layers, s.euler_steps, 1 + labels.named
        )
        self.generator = Flow(
            self.latent_width() + 1, s.flow_hidden, s.solver, s.solver_steps, s.tolerance, labels.classes
        )

    def latent_width(self) -> int:
        return self.settings.hidden

    def grid(self) -> Tensor:
        return torch.arange(self.window, device=self.device, dtype=torch.float32)

    @override
    def centre(self, x: Tensor) -> Tensor:
        return super().centre(x) if self.settings.centred else x

    def encode(self, x: Tensor) -> Tensor:
        """The spline through the filled steps is the very spline that filled them."""
        x = spline_filled(x) if self.gaps else x
        return self.encoder(self.centre(x) / 4 if self.settings.centred else x)

    def decode(self, h: Tensor, extra_times: Tensor | None = None) -> Tensor:
        x, output = self.decoder((h - 0.5) / SPREAD if self.settings.centred else h, extra_times), self.settings.output
        return (x.sigmoid() if output == "sigmoid" else F.softplus(x) if output == "softplus" else x).permute(2, 0, 1)

    def judge(self, x: Tensor) -> Tensor:
        return self.discriminator(x.permute(1, 2, 0).contiguous()).permute(2, 0, 1)

    def to_latent(self, y: Tensor) -> Tensor:
        """The flow works on the latents' logarithms. Centred, a unit normal y gives about 1/2 ± SPREAD."""
        return (2 * SPREAD * y).exp() / 2 if self.settings.centred else y.exp()

    def from_latent(self, h: Tensor) -> Tensor:
        h = h.clamp_min(1e-12)
        return (2 * h).log() / (2 * SPREAD) if self.settings.centred else h.log()

    def from_noise(self, z: Tensor, times: Tensor, labels: Tensor) -> Tensor:
        """(T, B, H) to (T, B, H + 1): the flow carries each step's time as one more channel."""
        times = times / self.window if self.settings.centred else times
        rows = torch.cat([z, times[:, None, None].expand(-1, z.shape[1], 1)], 2)
        return self.generator.to_data(rows.flatten(0, 1), labels.repeat(len(z))).view_as(rows)

    def flow_output(self, labels: Tensor, extra_times: Tensor | None) -> Tensor:
        """At every step of the grid, and then at any extra times."""
        times = self.grid() if extra_times is None else torch.cat([self.grid(), extra_times])
        z = noise_path(
            self.settings.noise, times, self.window, len(labels), self.latent_width(), self.settings.step_noise
        )
        return self.from_noise(z, times, labels)[..., :-1].mT.contiguous()

    @override
    def fake(self, labels: Tensor, extra_times: Tensor | None = None) -> Tensor:
        return self.decode(self.to_latent(self.flow_output(labels, extra_times)), extra_times)

    @override
    def sample(self, n: int, context: Conditions | None = None) -> Tensor:
        if context is None or context.times is None:
            return super().sample(n, context)
        labels = self.any_labels(n) if context.labels is None else context.labels
        on_grid, between = self.fake(labels, context.times).tensor_split([self.window], 1)
        return self.scaler.inverse(
            self.emphasis.inverse_at(context.times, between, on_grid) if self.emphasis else between
        )
