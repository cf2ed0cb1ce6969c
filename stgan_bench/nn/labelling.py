"""How a GAN is told labels.

With `cgan` (Mirza and Osindero, 2014) both networks read the label. With `acgan` (Odena et al., 2017) the generator
reads it, and the discriminator names it. With `infogan` (Chen et al., 2016) it is a random code that a fake has to
reveal.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

import torch
import torch.nn.functional as F
from pydantic import Field
from torch import Tensor

from stgan_bench.nn.settings import Group

type Kind = Literal["none", "cgan", "acgan", "infogan"]


class Conditioning(Group):
    conditioning: Kind = "none"
    codes: Annotated[int, Field(ge=2)] = 4  # of `infogan`


@dataclass(frozen=True)
class Labelling:
    kind: Kind = "none"
    classes: int = 0  # the generator has so many more inputs

    @property
    def read(self) -> int:
        """The discriminator has so many more inputs,"""
        return self.classes * (self.kind == "cgan")

    @property
    def named(self) -> int:
        """and so many more outputs."""
        return self.classes - self.read

    def for_fakes(self, real: Tensor) -> Tensor:
        return torch.randint_like(real, self.classes) if self.kind == "infogan" else real

    def attach(self, x: Tensor, labels: Tensor) -> Tensor:
        """(B, ..., D) to (B, ..., D + classes). Where x holds several batches, the labels hold for each."""
        if not self.classes:
            return x
        one_hot = labels.repeat(len(x) // len(labels))[:, None] == torch.arange(self.classes, device=x.device)
        return torch.cat([x, one_hot.view(len(x), *[1] * (x.ndim - 2), -1).expand(*x.shape[:-1], -1)], -1)

    def error(self, outputs: Tensor, labels: Tensor) -> Tensor:
        """The cross-entropy of the labels that the discriminator names, in its outputs after the first."""
        logits = outputs[..., 1:].reshape(len(outputs), -1, self.named).mean(1)
        return F.cross_entropy(logits, labels.repeat(len(outputs) // len(labels)))
