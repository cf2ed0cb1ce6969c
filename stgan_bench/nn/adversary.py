"""The discriminator's step and the generator's adversarial loss, for every GAN and every objective."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal, get_args

import torch
from pydantic import NonNegativeFloat, PositiveFloat, field_validator
from torch import Tensor, nn

from stgan_bench.nn.descent import adam, descend, frozen
from stgan_bench.nn.labelling import Labelling
from stgan_bench.nn.losses import input_gradient
from stgan_bench.nn.objectives import OBJECTIVES, Name, Objective
from stgan_bench.nn.settings import Fraction, Group

type Judge = Callable[[Tensor], Tensor]  # a batch to the discriminator's outputs, with the batch first in both
type Rule = Callable[[Tensor, Tensor], Tensor]  # the logits of real and of fake to whether the discriminator steps
type Batching = Literal["together", "apart", "always_together"]  # of real and fake in a pass; batch norm can tell
type Choice = Name | Literal["none"]


class Adversary(Group):
    has_other_losses: ClassVar[bool] = False  # without which `none` would train nothing

    objective: Choice = "non_saturating"
    instance_noise: NonNegativeFloat = 0
    penalty_weight: NonNegativeFloat = 10
    weight_clip: PositiveFloat = 0.01
    discriminator_threshold: NonNegativeFloat = 0

    @classmethod
    def objectives(cls) -> tuple[str, ...]:
        return *get_args(Name.__value__), *["none"] * cls.has_other_losses

    @field_validator("objective")
    @classmethod
    def _trains_something(cls, name: Choice) -> Choice:
        if name not in cls.objectives():
            raise ValueError("this model has no other loss to train on")
        return name


class Rates(Group):
    generator_lr: PositiveFloat
    discriminator_lr: PositiveFloat
    betas: tuple[Fraction, Fraction] = (0.9, 0.999)

    def adams(self, generator: nn.Module, discriminator: nn.Module) -> tuple[torch.optim.Adam, torch.optim.Adam]:
        return (
            adam(generator, lr=self.generator_lr, betas=self.betas),
            adam(discriminator, lr=self.discriminator_lr, betas=self.betas),
        )


def unit_slopes(slopes: Tensor, on_real: Tensor, on_fake: Tensor) -> Tensor:
    """Gulrajani et al.'s penalty, for each slope."""
    return (slopes - 1).square()


@dataclass
class Game:
    """Each method takes a real batch, and one or more fake ones of the same shape."""

    settings: Adversary
    discriminator: nn.Module
    optimizer: torch.optim.Optimizer
    labelling: Labelling = field(default_factory=Labelling)
    shares: Sequence[float] = (1.0,)  # the weight of each fake batch
    batching: Batching = "together"
    scale: float = 1.0  # of the discriminator's loss
    clip: float | None = None  # of its gradient's length
    penalty: Callable[[Tensor, Tensor, Tensor], Tensor] = unit_slopes  # under `wasserstein_gp`

    def __post_init__(self) -> None:
        self.objective: Objective | None = (
            None if self.settings.objective == "none" else OBJECTIVES[self.settings.objective]
        )
        self.on_real = torch.zeros(())  # the latest outputs on real data, against which a paired objective sets fakes
        if self.objective and not self.objective.cross_entropy:  # or a constant output could lower the loss for ever
            self.shares = [share / sum(self.shares) for share in self.shares]

    def train_discriminator(
        self,
        judge: Judge,
        real: Tensor,
        *fakes: Tensor,
        labels: Tensor | None = None,
        present: Tensor | None = None,
        rule: Rule | None = None,
        extra: Tensor | None = None,
    ) -> dict[str, Tensor]:
        """`present` is 0 for padding. `rule` is the model's own, which holds under cross-entropy alone. `extra` is a
        further loss of the same network."""
        if not self.objective:
            return {}
        real, fake = real.detach(), _joined(fakes).detach()
        on_real, on_fake = self._outputs(self._shown(judge, labels), real, fake)
        naming = extra
        if self.labelling.named and labels is not None:
            named = on_fake if self.labelling.kind == "infogan" else torch.cat([on_real, on_fake])
            naming = self.labelling.error(named, labels) * (1 + (self.labelling.kind == "acgan"))

        def squared_slopes() -> Tensor:
            mixtures = torch.rand(len(fake), *[1] * (real.ndim - 1), device=real.device)
            return self.squared_slopes(judge, _joined([real] * len(fakes)).lerp(fake, mixtures), labels)

        return self.step(self._verdict(on_real), self._verdict(on_fake), squared_slopes, naming, present, rule)

    def squared_slopes(self, judge: Judge, x: Tensor, labels: Tensor | None = None) -> Tensor:
        """‖∇D‖² at each of x. A discriminator with an output for each step counts as their mean."""
        shown = self._shown(judge, labels)
        return input_gradient(lambda at: self._verdict(shown(at)).reshape(len(at), -1).mean(1), x)

    def step(
        self,
        on_real: Tensor,
        on_fake: Tensor,
        squared_slopes: Callable[[], Tensor],
        naming: Tensor | None = None,
        present: Tensor | None = None,
        rule: Rule | None = None,
    ) -> dict[str, Tensor]:
        """The discriminator's step, from its outputs."""
        objective = self.objective
        assert objective
        gap = _mean(objective.on_real(on_real), present) + self._over_fakes(
            objective.on_fake, on_fake, on_real, present
        )
        loss = self.scale * gap if self.scale != 1 else gap
        losses = {"wasserstein": -gap} if objective.lipschitz else {"discriminator": loss}
        if objective.lipschitz == "penalty":
            losses["penalty"] = _mean(self.penalty((squared_slopes() + 1e-12).sqrt(), on_real, on_fake), present)
            loss = loss + self.settings.penalty_weight * losses["penalty"]
        if naming is not None:
            losses["naming" if self.labelling.named else "extra"], loss = naming, loss + naming
        ahead = objective.is_ahead(gap, self.settings.discriminator_threshold)
        steps = rule(on_real, on_fake) if rule and objective.cross_entropy else None if ahead is None else ~ahead
        descend(self.optimizer, loss, only_if=steps, clip=self.clip)
        self.on_real = on_real.detach()
        for weight in self.discriminator.parameters() if objective.lipschitz == "clip" else ():
            weight.detach().clamp_(-self.settings.weight_clip, self.settings.weight_clip)
        return losses

    def generator_loss(
        self,
        judge: Judge,
        real: Tensor | None,
        *fakes: Tensor,
        labels: Tensor | None = None,
        present: Tensor | None = None,
    ) -> Tensor:
        """Straight after the discriminator's step on the same batch, `real` may be None."""
        if not self.objective:
            return fakes[0].new_zeros(())
        judge, fake = self._shown(judge, labels), _joined(fakes)
        with frozen(self.discriminator):
            if real is not None and (self.objective.paired or self.batching == "always_together"):
                on_real, on_fake = self._outputs(judge, real, fake)
                self.on_real = self._verdict(on_real).detach()
            else:
                on_fake = judge(self._blurred(fake))
        loss = self.fooling(self._verdict(on_fake), present)
        return loss + self.labelling.error(on_fake, labels) if self.labelling.named and labels is not None else loss

    def fooling(self, on_fake: Tensor, present: Tensor | None = None) -> Tensor:
        assert self.objective
        return self._over_fakes(self.objective.fooling, on_fake, self.on_real, present)

    def _over_fakes(
        self, loss: Callable[[Tensor], Tensor], on_fake: Tensor, on_real: Tensor, present: Tensor | None
    ) -> Tensor:
        paired = self.objective and self.objective.paired
        means = [_mean(loss(v - on_real if paired else v), present) for v in on_fake.chunk(len(self.shares))]
        first, *others = (mean if share == 1 else share * mean for share, mean in zip(self.shares, means, strict=True))
        return sum(others, first)

    def _shown(self, judge: Judge, labels: Tensor | None) -> Judge:
        if labels is None or not self.labelling.read:
            return judge
        return lambda x: judge(self.labelling.attach(x, labels))

    def _outputs(self, judge: Judge, real: Tensor, fake: Tensor) -> Sequence[Tensor]:
        if self.batching == "apart":
            return judge(self._blurred(real)), judge(self._blurred(fake))
        return judge(self._blurred(torch.cat([real, fake]))).tensor_split([len(real)])

    def _verdict(self, outputs: Tensor) -> Tensor:
        return outputs[..., :1] if self.labelling.named else outputs

    def _blurred(self, x: Tensor) -> Tensor:
        return x + self.settings.instance_noise * torch.randn_like(x) if self.settings.instance_noise else x


def _joined(batches: Sequence[Tensor]) -> Tensor:
    return batches[0] if len(batches) == 1 else torch.cat(list(batches))


def _mean(values: Tensor, present: Tensor | None) -> Tensor:
    """Over each example's outputs, and over the examples that are present."""
    return values.mean() if present is None else values.reshape(len(values), -1).mean(1) @ present / present.sum()
