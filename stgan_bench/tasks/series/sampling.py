"""From a model to decoded sequences: windows, or long series."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from stgan_bench.contracts import Model, sampled
from stgan_bench.errors import Diverged, UserError
from stgan_bench.tasks.series.encoding import Sequences
from stgan_bench.tasks.series.models.any_length import Drafting
from stgan_bench.tasks.series.statics import Fixed
from stgan_bench.tasks.series.windows import Conditions, SeriesSpec

CHUNK_STEPS = 24 * 512  # sampled at once
PATIENCE, LEAST_TRIES = 100, 20_000  # draws for each window that is asked for, before rejection gives up


def joined(chunks: Iterable[Sequences]) -> Sequences:
    parts = list(chunks)
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


def picked(sequences: Sequences, which: NDArray) -> Sequences:
    return {key: values[which] for key, values in sequences.items()}


@dataclass
class Sampler:
    model: Model
    spec: SeriesSpec
    clip: bool = True
    times: Sequence[float] | None = None  # between the steps
    start: float | None = None
    fixed: Fixed = field(default_factory=Fixed)

    @property
    def chunk(self) -> int:
        return max(CHUNK_STEPS // self.spec.window, 1)

    def windows(self, n: int, labels: NDArray | None = None) -> Iterator[Sequences]:
        """In chunks, with the training data's decimals and range."""
        for done in range(0, n, self.chunk):
            yield self._draw(min(self.chunk, n - done), None if labels is None else labels[done : done + self.chunk])[0]

    def accepted(self, n: int, labels: NDArray | None = None) -> Iterator[tuple[Sequences, NDArray]]:
        """Only those that keep every rule and have the fixed values, each also as the model gave it."""
        done = tried = 0
        while done < n:
            size = min(self.chunk, max(n - done, tried * (n - done) // max(done, 1)))
            drawn, encoded = self._draw(size, None if labels is None else np.resize(labels[done:], size))
            fits = self.fixed.holds(drawn)
            fits &= ~self.spec.encoding.broken(drawn).any(1) if self.spec.encoding else True
            if len(kept := np.flatnonzero(fits)[: n - done]):
                yield picked(drawn, kept), encoded[kept]
            done, tried = done + len(kept), tried + size
            if done < n and tried >= max(PATIENCE * done, LEAST_TRIES):
                wanted = f"have {self.fixed}" if self.fixed.values else "keep every rule"
                raise UserError(
                    f"Only {done:,} of {tried:,} sequences {wanted}, which is too few to draw {n:,}. "
                    + ("model=flow can be asked for values." if self.fixed.values else "Drop one with data.rules.")
                )

    def variants(self, originals: NDArray) -> NDArray:
        """One of each of these training windows."""
        parts = np.array_split(originals, len(originals) // self.chunk + 1)
        return np.concatenate([self._draw(len(part), None, part)[0]["samples"] for part in parts])

    def _draw(self, n: int, labels: NDArray | None, originals: NDArray | None = None) -> tuple[Sequences, NDArray]:
        spec, model, starts = self.spec, self.model, None
        if model.can.calendar and spec.dates:
            starts = spec.dates.draw(n) if self.start is None else np.full(n, self.start)
        known = self.fixed.known(n, spec) if model.can.fills else None
        times = None if self.times is None else np.array(self.times, np.float32)
        asked = Conditions(*map(self._tensor, (labels, times, starts, known, originals)))
        encoded = sampled(model, n, asked, (len(self.times) if self.times else spec.window, spec.encoded.features))
        return self._decoded(encoded, labels, starts), encoded

    def _tensor(self, values: NDArray | None) -> Tensor | None:
        return None if values is None else torch.as_tensor(values, device=self.model.device)

    def _decoded(
        self, encoded: NDArray, labels: NDArray | None, starts: NDArray | None, long: bool = False
    ) -> Sequences:
        spec, encoding = self.spec, self.spec.encoding
        label = encoding.category(spec.layout.label) if encoding and not self.model.can.invents_labels else None
        if label and labels is not None:  # what the model was asked for stands, whatever its channel says
            channel = [column.name for column in spec.encoded.columns].index(label.channel)
            encoded[..., channel] = np.array(list(map(label.code, spec.labels)))[labels, None] + 0.5
        found = encoding.decode(encoded, self.clip, long) if encoding else {"samples": spec.conform(encoded, self.clip)}
        if labels is not None:
            found["labels"] = labels
        elif label and encoding and spec.labels:  # pooled labels count as the rarest
            rarest = np.argmin(spec.label_shares)
            of_code = np.array([spec.labels.index(name) if name in spec.labels else rarest for name in label.values])
            found["labels"] = of_code[found["categories"][:, 0, encoding.categories.index(label)]]
        if starts is not None and spec.dates:
            found["times"] = starts[:, None] + spec.dates.step * np.arange(encoded.shape[1])
        return found

    def long(self, n: int, steps: int, history: NDArray | None = None) -> Sequences:
        """Continuous series, each with its own static values. A history, (H, channels), comes just before `start`."""
        assert isinstance(self.model, Drafting)
        spec, past = self.spec, 0 if history is None else len(history)
        static = np.array([column.static for column in spec.encoded.columns])
        known = np.full((n, past + steps, len(static)), np.nan)
        if static.any():
            drawn = np.concatenate([encoded for _, encoded in self.accepted(n)]).mean(1, keepdims=True)
            given = drawn if history is None else np.where(np.isnan(history[-1]), drawn, history[-1])
            known[..., static] = given[..., static]
        if history is not None:
            known[:, :past, ~static] = history[:, ~static]
        step = spec.dates.step if spec.dates else 1
        starts = np.full(n, self.start) if self.start is not None else spec.dates.draw(n) if spec.dates else np.zeros(n)
        times = starts[:, None] + step * np.arange(-past, steps)
        on_device = (torch.as_tensor(part, device=self.model.device) for part in (known, times))
        encoded = self.model.extend(next(on_device), past, next(on_device)).cpu().numpy()
        if not np.isfinite(encoded).all():
            raise Diverged("Training diverged: the model's samples are not finite.")
        kept = min(past, 1)  # a column with a trend goes on from the history's last row
        found = self._decoded(encoded[:, past - kept :], None, starts - kept * step, long=True)
        found.pop("lengths", None)
        return {key: values[:, kept:] if values.ndim > 1 else values for key, values in found.items()}
