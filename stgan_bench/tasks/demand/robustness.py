"""How far small changes to a history move a forecast: Dang-Nhu, Singh, Bielik and Vechev, "Adversarial Attacks on
Probabilistic Autoregressive Forecasting Models", ICML 2020.

A history is multiplied by 1 + δ, and ‖δ‖² + c·(forecast − goal)² is minimised for several c. The forecast is the mean
of some draws of one place at the last step, and the goal is 1.5 or 0.5 times the truth. Departures: a δ that is too
long for a budget is shortened to it, so that every budget has a result; and the search is not by Adam.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from matplotlib.figure import Figure
from torch import Tensor

from stgan_bench import events
from stgan_bench.contracts import Model
from stgan_bench.errors import UserError
from stgan_bench.figures import GENERATED, grid, log_scale
from stgan_bench.nn.descent import frozen
from stgan_bench.nn.subset import some
from stgan_bench.tasks.demand.data import FrameData
from stgan_bench.tasks.demand.timeline import History

WEIGHTS, GOALS = (0.01, 0.1, 1.0, 10.0, 100.0), (1.5, 0.5)
NEAR, JUDGED_DRAWS = 0.1, 200  # the share of the truth within which a goal is reached; draws that judge a result


@dataclass(frozen=True)
class Moved:
    budget: float  # the length of δ
    success: float  # the share of goals that the changed forecast reaches
    shift: float  # its mean move towards the goal, as a share of the truth


def measure(
    model: Model, data: FrameData, budgets: Sequence[float], cases: int, draws: int, steps: int, lr: float
) -> list[Moved]:
    """On test cases whose truth is not near zero, since goals are multiples of it."""
    truths = data.truth("test")[:, -1].reshape(data.split["test"], -1)
    scale = np.abs(data.scored(data.frames[: data.train_end])).reshape(data.train_end, -1).mean(0)
    if not len(chosen := some(np.argwhere(np.abs(truths) > scale / 2), cases)):
        raise UserError("The test split has no value that is large enough to aim at a multiple of it.")
    whole, outcomes = data.timeline(slice(None), model.device), []
    for done in events.counted("robustness", len(chosen)):
        target, column = chosen[done]
        seen = whole.history(torch.as_tensor(data.targets["test"][[target]], device=model.device))
        case = _Case(model, seen, int(data.spec.scored[column]), float(truths[target, column]))
        with frozen(model):
            outcomes.append(case.outcomes(case.changes(float(scale[column]) or 1.0, draws, steps, lr), budgets))
    means = torch.stack(outcomes).mean((0, 3)).tolist()
    return [Moved(budget, *pair) for budget, pair in zip(budgets, means, strict=True)]


@dataclass
class _Case:
    model: Model
    seen: History
    place: int
    truth: float

    def forecast(self, deltas: Tensor, draws: int) -> Tensor:
        """For each of (goals, tries, *history)."""
        past = self.seen.past * (1 + deltas.flatten(0, 1))
        seen = History(past, *(part.expand(len(past), *part.shape[1:]) for part in self.seen[1:]))
        return self.model.sample(draws, seen)[:, :, -1].flatten(2)[..., self.place].mean(0).view(deltas.shape[:2])

    @property
    def goals(self) -> Tensor:
        return self.truth * torch.tensor(GOALS, device=self.model.device)[:, None]

    def changes(self, scale: float, draws: int, steps: int, lr: float) -> Tensor:
        """One for each goal and each c."""
        deltas = self.seen.past.new_zeros(len(GOALS), len(WEIGHTS), *self.seen.past.shape[1:], requires_grad=True)
        # Adam would move every value alike, and spend a budget on those that hardly matter. So a step follows the
        # gradient itself, at a length that falls to zero.
        for step in range(steps):
            misses = (self.forecast(deltas, draws) - self.goals) / scale
            loss = deltas.square().sum() + (deltas.new_tensor(WEIGHTS) * misses.square()).sum()
            (gradient,) = torch.autograd.grad(loss, deltas)
            with torch.no_grad():
                deltas.sub_(lr * (1 - step / steps) * gradient / (_lengths(gradient) + 1e-12)).clamp_(min=-1)
        return deltas.detach()

    @torch.no_grad()
    def outcomes(self, deltas: Tensor, budgets: Sequence[float]) -> Tensor:
        """(budgets, 2, goals): success and shift. Every change is judged under the same noise."""
        tries = [deltas * (budget / (_lengths(deltas) + 1e-12)).clamp(max=1) for budget in budgets]
        seed, forecasts = int(torch.randint(2**31, ())), []
        for each in (torch.zeros_like(deltas), *tries):
            torch.manual_seed(seed)
            forecasts.append(self.forecast(each, JUDGED_DRAWS))
        before, *after = ((forecast - self.goals).abs() / abs(self.truth) for forecast in forecasts)
        return torch.stack(
            [torch.stack([1.0 * (miss.amin(1) <= NEAR), (before - miss).amax(1).relu()]) for miss in after]
        )


def _lengths(deltas: Tensor) -> Tensor:
    return torch.linalg.vector_norm(deltas, dim=tuple(range(2, deltas.ndim)), keepdim=True)


def plot(results: Sequence[Moved]) -> Figure:
    figure, panels = grid(2, columns=2, height=3, width=4)
    for panel, name, label in zip(
        panels, ("success", "shift"), ("goals reached (%)", "shift (% of the truth)"), strict=True
    ):
        panel.plot([r.budget for r in results], [100 * getattr(r, name) for r in results], marker="o", **GENERATED.line)
        panel.set(xlabel="length of the relative change to the history", ylabel=label, ylim=(0, None))
        log_scale(panel.xaxis)
    return figure
