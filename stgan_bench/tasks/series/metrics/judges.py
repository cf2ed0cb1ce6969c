"""The published scores that train a small GRU. A score's ten judges train together, as one batched model."""

from collections.abc import Callable
from typing import override

import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor, nn

from stgan_bench import events
from stgan_bench.contracts import Losses, Scores
from stgan_bench.nn.cuda_graph import Replayed
from stgan_bench.nn.descent import adam, descend
from stgan_bench.nn.recurrent import gru_scan
from stgan_bench.nn.subset import some
from stgan_bench.tasks.series.data import SeriesTrial

JUDGES, BATCH = 10, 128
CLASSIFIER_STEPS, FORECASTER_STEPS = 2000, 5000
LONGEST, SHOWN = 256, 96  # steps


class Judges(nn.Module):
    """Independent one-layer GRUs with linear heads, initialised as torch does. Adam keeps them independent."""

    def __init__(self, inputs: int, width: int, outputs: int) -> None:
        super().__init__()
        shapes = [(3 * width, inputs), (3 * width, width), (3 * width,), (3 * width,), (outputs, width), (outputs, 1)]
        self.weights = nn.ParameterList((2 * torch.rand(JUDGES, *shape) - 1) / width**0.5 for shape in shapes)

    @override
    def forward(self, x: Tensor, steps: slice = slice(None)) -> Tensor:
        """(T, judges, inputs, B) to (steps, judges, outputs, B)."""
        *gru, head, bias = self.weights
        return head @ gru_scan(x, *gru)[steps] + bias

    def fit(self, label: str, steps: int, draw: Callable[[], Tensor], loss: Callable[[Tensor], Tensor]) -> None:
        """`loss` is the mean over the judges, and `draw` gives each its own examples."""
        optimizer = adam(self, lr=1e-3)

        def step(index: Tensor) -> Losses:
            descend(optimizer, JUDGES * loss(index))
            return {}

        take = Replayed(step, [optimizer]) if self.weights[0].is_cuda else step
        for _ in events.counted(label, steps):
            take(draw())


def _gather(windows: Tensor, index: Tensor) -> Tensor:
    """Windows (N, T, D) at an index (judges, B), as (T, judges, D, B)."""
    return windows.index_select(0, index.flatten()).unflatten(0, index.shape).permute(2, 0, 1, 3).contiguous().mT


def judged(trial: SeriesTrial, windows: NDArray) -> Tensor:
    """On the [0, 1] scale. Only the end of a very long window is shown, since each step adds to the training time."""
    shown = windows[:, -SHOWN:] if windows.shape[1] > LONGEST else windows
    return torch.as_tensor(trial.data.unit(shown), device=trial.device)


def classifier_scores(real: Tensor, fake: Tensor, steps: int = CLASSIFIER_STEPS, narrowing: int = 2) -> Tensor:
    """|accuracy − 0.5| of each judge, on its own random fifth of two equally large sets."""
    count, features, device = len(real), real.shape[2], real.device
    windows, cut = torch.cat([real, fake]), int(0.8 * count)
    order = torch.rand(JUDGES, 2, count, device=device).argsort(2)
    order[:, 1] += count
    judges = Judges(features, max(features // narrowing, 1), 1).to(device)
    is_real = (torch.arange(2 * BATCH, device=device) < BATCH).float().expand(1, JUDGES, 1, -1)

    def logits(index: Tensor) -> Tensor:
        return judges(_gather(windows, index), steps=slice(-1, None))

    judges.fit(
        "discriminative",
        steps,
        draw=lambda: order.gather(2, torch.randint(cut, (JUDGES, 2, BATCH), device=device)).flatten(1),
        loss=lambda index: 2 * F.binary_cross_entropy_with_logits(logits(index), is_real),
    )
    with torch.no_grad():
        tests = order[..., cut:].flatten(1).split(2 * BATCH, 1)
        right = torch.cat([(logits(index)[0, :, 0] > 0) == (index < count) for index in tests], 1)
    return (right.float().mean(1) - 0.5).abs()


def _real_and_fake(trial: SeriesTrial) -> tuple[Tensor, Tensor]:
    real = trial.data.windows("train", len(trial.samples))
    return judged(trial, real), judged(trial, some(trial.samples, len(real)))


def discriminative(trial: SeriesTrial) -> Scores:
    return {"discriminative": classifier_scores(*_real_and_fake(trial)).mean().item()}


def discriminative_gtgan(trial: SeriesTrial) -> Scores:
    return {"discriminative_gtgan": classifier_scores(*_real_and_fake(trial), steps=300, narrowing=3).mean().item()}


def _forecaster(label: str, train: Tensor, inputs: slice, targets: slice) -> Callable[[Tensor], float]:
    """Trains judges to predict the next step, and returns the function that gives their MAE on a set."""
    features = train.shape[2]
    sizes = len(range(features)[inputs]), max(features // 2, 1), len(range(features)[targets])
    judges = Judges(*sizes).to(train.device)

    def error(windows: Tensor, index: Tensor) -> Tensor:
        x = _gather(windows, index)
        return F.l1_loss(judges(x[:-1, :, inputs]).sigmoid(), x[1:, :, targets])

    @torch.no_grad()
    def mean_error(windows: Tensor) -> float:
        parts = torch.arange(len(windows), device=windows.device).expand(JUDGES, -1).split(2 * BATCH, 1)
        return sum(error(windows, index).item() * index.shape[1] for index in parts) / len(windows)

    judges.fit(
        label,
        FORECASTER_STEPS,
        draw=lambda: torch.randint(len(train), (JUDGES, BATCH), device=train.device),
        loss=lambda index: error(train, index),
    )
    return mean_error


def predictive(trial: SeriesTrial) -> Scores:
    """The last feature from the others. With one feature there are no others, and no score."""
    if trial.data.spec.features == 1:
        return {}
    error = _forecaster("predictive", judged(trial, trial.samples), slice(-1), slice(-1, None))
    return {"predictive": error(judged(trial, trial.data.windows("train")))}


def trained_on_samples(trial: SeriesTrial) -> Scores:
    error = _forecaster("predictive_all", judged(trial, trial.samples), slice(None), slice(None))
    scores = {"predictive_all": error(judged(trial, trial.data.windows("train")))}
    return scores | ({"tstr": error(judged(trial, trial.data.windows("test")))} if trial.data.split["test"] else {})


def trained_on_real(trial: SeriesTrial) -> Scores:
    error = _forecaster("trts", judged(trial, trial.data.windows("train")), slice(None), slice(None))
    return {"trts": error(judged(trial, trial.samples))}
