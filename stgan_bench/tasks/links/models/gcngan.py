"""GCN-GAN: Lei, Qin, Bai, Zhang and Yang, "GCN-GAN: A Non-linear Temporal Link Prediction Model for Weighted
Dynamic Networks", INFOCOM 2019.

`protocol=online` is the paper's: before each prediction it pre-trains on the latest snapshot, then trains
adversarially on it. `protocol=offline` is the first author's later variant, trained once on all the windows.
Departures: online learning starts at the first validation snapshot; the critic is clipped straight after its
step; one generated batch serves the critic's step and then the generator's; RMSProp's epsilon is outside the root.
Under the `standard` recipes the critic hardly counts, on `mesh1` as on `ucsb`: the squared error trains the generator.

`paper` takes the code's settings for UCSB on all data, with a critic of 1,024 where the paper has 512. Offline, we add
fixed noise, an output that starts at the mean, and random batches.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Annotated, Literal, override

import psutil
import torch
import torch.nn.functional as F
from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor, nn

from stgan_bench.contracts import Abilities, Losses, Model, Phase, Schedule, Update
from stgan_bench.errors import UserError
from stgan_bench.nn.adversary import Adversary, Choice, Game
from stgan_bench.nn.descent import descend, rmsprop
from stgan_bench.nn.fast.products import Linear
from stgan_bench.nn.lstm import LongStateLSTM
from stgan_bench.nn.settings import Fraction
from stgan_bench.tasks.links.snapshots import NetworkSpec, Visible

type Widths = Annotated[list[PositiveInt], Field(min_length=1)]
FAINT = 0.01 / 2000  # the paper's threshold, as a share of its largest weight
COPIES = 12  # of each weight: itself, its gradient, the optimisers' state, the average, the best and a checkpoint


class Settings(Schedule, Adversary):
    has_other_losses = True

    protocol: Literal["online", "offline"]
    window: PositiveInt
    gcn: Widths
    fixed_noise: Fraction
    hidden: PositiveInt | None
    critic: Widths
    dropout: Fraction
    centred: bool
    threshold: NonNegativeFloat | None
    pretraining_iterations: NonNegativeInt
    pretraining_lr: PositiveFloat
    lr: PositiveFloat
    weight_decay: NonNegativeFloat
    error_weight: NonNegativeFloat
    clip: PositiveFloat
    objective: Choice = "wasserstein"


def filters(snapshots: Tensor) -> Tensor:
    """F = D^−½ (A + I) D^−½."""
    looped = snapshots + torch.eye(snapshots.shape[-1], device=snapshots.device)
    scale = looped.sum(-1, keepdim=True).rsqrt()
    return scale * looped * scale.mT


class OnlineGCN(nn.Module):
    """x_k = σ(F_k Z_k W_k), with a W of its own for each position in the window."""

    def __init__(self, window: int, nodes: int) -> None:
        super().__init__()
        self.weight = nn.Parameter((6 / (nodes + 1)) ** 0.5 * (2 * torch.rand(window, nodes, 1) - 1))

    @override
    def forward(self, f: Tensor) -> Tensor:
        return (f @ (torch.rand_like(f) @ self.weight)).sigmoid().flatten(2)


class OfflineGCN(nn.Module):
    """Shared layers of ReLU(F X W), each normalised by rows. The first X is noise, of which a share can be
    the same in every draw: only then can the layers tell which nodes are linked, and not just how strongly."""

    fixed: Tensor

    def __init__(self, nodes: int, widths: Sequence[int], fixed_share: float, dropout: float) -> None:
        super().__init__()
        self.fixed_share, self.dropout = fixed_share, nn.Dropout(dropout)
        self.register_buffer("fixed", torch.randn(nodes, widths[0]))
        self.layers = nn.ModuleList(Linear(*sizes, bias=False) for sizes in pairwise(widths))

    @override
    def forward(self, f: Tensor) -> Tensor:
        x = torch.rand(*f.shape[:-1], self.fixed.shape[1], device=f.device).lerp(self.fixed, self.fixed_share)
        for layer in self.layers:
            x = self.dropout(F.normalize((f @ layer(x)).relu(), dim=-1))
        return x.flatten(2)


class GCNGAN(Model):
    rises: Tensor  # how often in a row the pre-training loss has risen
    last_loss: Tensor

    def __init__(self, spec: NetworkSpec, settings: Settings) -> None:
        super().__init__()
        spec.require_window(settings.window)
        self.spec, self.settings, self.can = spec, (s := settings), Abilities(online=settings.protocol == "online")
        if s.objective == "none" and not s.error_weight:
            raise UserError("model.objective=none leaves no loss to train on: add model.error_weight=10.")
        nodes, width = spec.nodes, s.hidden or spec.nodes
        _refuse_if_too_large(nodes, nodes**2 * (width + s.critic[0]))
        self.register_buffer("rises", torch.zeros(()))
        self.register_buffer("last_loss", torch.zeros(()))

        encoder = OnlineGCN(s.window, nodes) if self.can.online else OfflineGCN(nodes, s.gcn, s.fixed_noise, s.dropout)
        self.generator = nn.Sequential(
            encoder, LongStateLSTM(nodes * (1 if self.can.online else s.gcn[-1]), width), Linear(width, nodes**2)
        )
        self.critic = nn.Sequential(nn.Flatten())
        for sizes in pairwise([nodes**2, *s.critic]):
            self.critic.extend([Linear(*sizes), nn.Dropout(s.dropout), nn.Sigmoid() if self.can.online else nn.ReLU()])
        self.critic.append(Linear(s.critic[-1], 1))
        for layer in self.modules():
            if isinstance(layer, nn.Linear):
                nn.init.xavier_uniform_(layer.weight)
                if layer.bias is not None:
                    nn.init.zeros_(layer.bias)

    @override
    def prepare(self, train: Visible) -> None:
        if len(train.snapshots) <= self.settings.window:
            raise UserError(f"Training needs more than model.window={self.settings.window} snapshots.")
        if self.settings.centred:  # the output starts at each pair's mean weight
            self.generator[-1].get_parameter("bias").data.copy_(
                (train.snapshots.mean(0) / self.spec.cap).logit(1e-7).flatten()
            )

    def generate(self, history: Tensor) -> Tensor:
        """Both the history and the prediction are on the scale of [0, 1]."""
        return self.generator(filters(history)).sigmoid().view_as(history[:, 0])

    @override
    def sample(self, n: int, context: Tensor) -> Tensor:
        """Refined: symmetric and with no loops if the data is so, and with no weight below the threshold."""
        raw = self.spec.cap * self.generate(context[:, -self.settings.window :].repeat(n, 1, 1, 1) / self.spec.cap)
        threshold = self.settings.threshold
        weights = raw if self.spec.directed else (raw + raw.mT) / 2
        weights = weights if self.spec.loops else weights * (1 - torch.eye(raw.shape[1], device=self.device))
        return (weights * (weights >= (FAINT * self.spec.cap if threshold is None else threshold))).unflatten(
            0, (n, -1)
        )

    @override
    def phases(self, train: Visible) -> list[Phase]:
        s = self.settings
        s, first = self.settings, s.pretraining_iterations
        optimizer = partial(rmsprop, tensorflow=self.can.online, decay=s.weight_decay)
        pretraining = optimizer(self.generator, lr=s.pretraining_lr) if first else None
        generator, critic = optimizer(self.generator, lr=s.lr), optimizer(self.critic, lr=s.lr)
        game = Game(s.model_copy(update={"weight_clip": s.clip}), self.critic, critic)

        def predicted(run: Tensor) -> tuple[Tensor, Tensor, Tensor]:
            fake, real = self.generate(run[:, :-1] / self.spec.cap), run[:, -1] / self.spec.cap
            return fake, real, (fake - real).square().sum() / len(run)

        def pretrain(run: Tensor) -> Losses:
            """Past half of its steps, it stops for good once the loss has risen twice in a row."""
            assert pretraining
            error, late = predicted(run)[2], self.iteration > first // 2
            stopped = late & (self.rises >= 2)
            descend(pretraining, error, only_if=~stopped)
            self.rises.copy_((self.rises + 1) * (stopped | (late & (error > self.last_loss))))
            self.last_loss.copy_(error.detach())
            return {"squared_error": error}

        def train_both(run: Tensor) -> Losses:
            fake, real, error = predicted(run)
            losses = game.train_discriminator(self.critic, real, fake)
            descend(generator, s.error_weight * error + game.generator_loss(self.critic, None, fake))
            return {"squared_error": error} | losses

        length = s.window + 1
        draw = partial(train.latest, length) if self.can.online else partial(train.draw, s.batch_size, length)
        joint = s.phase("joint", [Update(train_both, draw)], generator, critic)
        joint = replace(joint, monitor=None) if self.can.online else joint
        return [Phase("pretraining", first, [Update(pretrain, draw)], [pretraining]), joint] if pretraining else [joint]


def _refuse_if_too_large(nodes: int, weights: int) -> None:
    needed, memory = 4 * COPIES * weights, psutil.virtual_memory().total
    if needed > memory:
        fitting = int(nodes * (memory / 2 / needed) ** 0.5)
        raise UserError(
            f"With {nodes:,} nodes, GCN-GAN has {weights:,} weights and needs {needed / 2**30:,.0f} GB; this "
            f"machine has {memory / 2**30:,.0f}. Keep the most active nodes with data.nodes={fitting}."
        )
