"""GT-GAN's settings. `configs/model/gtgan.yaml` explains each."""

from typing import Literal

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from stgan_bench.nn.adversary import Rates
from stgan_bench.nn.ode import Method
from stgan_bench.tasks.series.models.gan import GANSettings
from stgan_bench.tasks.series.models.gtgan.flow import Solver
from stgan_bench.tasks.series.models.gtgan.noise import Noise


class Settings(GANSettings, Rates):
    has_other_losses = True

    centred: bool
    hidden: PositiveInt
    encoder_solver: Method
    decoder_layers: PositiveInt
    discriminator_layers: PositiveInt
    euler_steps: PositiveInt
    output: Literal["sigmoid", "softplus", "linear"]

    flow_hidden: list[PositiveInt]
    solver: Solver
    solver_steps: PositiveInt
    tolerance: PositiveFloat
    noise: Noise
    step_noise: NonNegativeInt

    autoencoder_iterations: NonNegativeInt
    autoencoder_lr: PositiveFloat
    joint_autoencoder: bool
    decoder_lr: NonNegativeFloat = 0
    discriminator_steps: PositiveInt
    likelihood_every: PositiveInt | None
    likelihood_weight: PositiveFloat
    moments: Literal["per_step", "per_feature", "pooled"]
    moment_weight: NonNegativeFloat
