"""What `sample` writes for a series model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from stgan_bench import events
from stgan_bench.contracts import Export, Model
from stgan_bench.errors import UserError, unknown
from stgan_bench.tasks.series import files
from stgan_bench.tasks.series.dates import DAY
from stgan_bench.tasks.series.encoding import Sequences
from stgan_bench.tasks.series.histories import histories
from stgan_bench.tasks.series.sampling import Sampler
from stgan_bench.tasks.series.statics import Fixed
from stgan_bench.tasks.series.windows import SeriesSpec

MAX_VALUES, VALUES_AT_ONCE = 20_000_000, 2**21  # of one long series; of several


@dataclass(frozen=True)
class SeriesExport(Export):
    label: str | None = None
    where: Mapping[str, Any] | None = None
    times: Sequence[float] | None = None
    clip: bool = True  # False lets values leave the training data's range
    missing: bool = True  # False fills the values that would be missing
    start: str | None = None
    length: int | None = None
    input: Path | None = None


def export(model: Model, spec: SeriesSpec, request: SeriesExport) -> None:
    is_long, where = bool(request.length or request.input), dict(request.where or {})
    if is_long:
        _require_any_length(model, spec, request)
    if request.times is not None:
        spec = _at_times(model, spec, request.times)
    if model.can.invents_labels:
        name = "code" if all(column.name != "code" for column in spec.columns) else "synthetic_code"
        spec = replace(spec, labels=model.can.labels, layout=replace(spec.layout, label=name))
    label = request.label
    if model.can.labels and spec.layout.label in where:
        label = str(where.pop(spec.layout.label))
    elif label is not None and spec.labels and spec.encoding and not model.can.labels:
        label, where[spec.layout.label] = None, label
    start, fixed = _start(model, spec, request, is_long), Fixed.of(where, spec.encoding)
    sampler, count = Sampler(model, spec, request.clip, request.times, start, fixed), request.n
    labels = _labels(model, spec, label, request.n)
    if request.input:
        given = histories(spec, request.input, request.reading)
        count, steps = count * len(given), request.length or spec.window
        chunks = (
            each.continued(chunk)
            for each in given
            for chunk in _long(replace(sampler, start=each.last + each.pace.step), request.n, steps, each.channels)
        )
    elif request.length:
        chunks = (chunk for chunk in _long(sampler, request.n, request.length))
    else:
        chunks = (chunk for chunk, _ in sampler.accepted(request.n, labels))
    filled = ({key: part for key, part in chunk.items() if request.missing or key != "missing"} for chunk in chunks)
    files.write_sequences(request.out, spec, count, filled)


def _long(sampler: Sampler, n: int, steps: int, history: NDArray | None = None) -> Iterator[Sequences]:
    spec = sampler.spec
    size = max(VALUES_AT_ONCE // ((steps + 16 * spec.memory) * spec.encoded.features), 1)
    for done in range(0, n, size):
        chunk = sampler.long(min(size, n - done), steps, history)
        if spec.encoding and (broken := spec.encoding.broken(chunk).sum()):
            raise UserError(f"The rules conflict in {broken:,} rows of a long series. Drop one with data.rules.")
        yield chunk


def _require_any_length(model: Model, spec: SeriesSpec, request: SeriesExport) -> None:
    if not model.can.any_length:
        why = "This model makes only windows. flow, diffusion_ts and copula make series of any length"
        if not spec.memory:
            why = "They need a run on sequences that are longer than data.window, by flow, diffusion_ts or copula"
        raise UserError(f"length= and input= ask for one continuous series. {why}.")
    if (request.length or 0) * spec.encoded.features > MAX_VALUES:
        raise UserError(f"length={request.length} is past the limit: {MAX_VALUES // spec.encoded.features:,} steps.")
    if request.input and (request.start or request.where or request.label):
        raise UserError("input= sets the start and the static values itself. Leave out start=, where= and label=.")


def _at_times(model: Model, spec: SeriesSpec, times: Sequence[float]) -> SeriesSpec:
    if not model.can.times:
        raise UserError("times= needs a model in continuous time: gtgan.")
    if not times or not 0 <= min(times) <= max(times) <= spec.window - 1:
        raise UserError(f"times= counts in steps, from 0 to {spec.window - 1}, as in times=[0,0.5,1].")
    if (encoding := spec.encoding) and (encoding.uneven or encoding.events or any(n.trend for n in encoding.numbers)):
        raise UserError(
            "times= cannot go between the steps of lengths, events or trends. Train with data.encode=false."
        )
    name = "step" if all(column.name != "step" for column in spec.columns) else "synthetic_step"
    return replace(spec, layout=replace(spec.layout, times={name: list(times)}, dated=False))


def _start(model: Model, spec: SeriesSpec, request: SeriesExport, is_long: bool) -> float | None:
    if request.start is None:
        return None
    if not spec.dates:
        raise UserError(
            "start= needs a run with a calendar: your own data, with dates at an even step over three days or more."
        )
    if not (model.can.calendar or is_long):
        raise UserError("start= needs a model that reads the calendar: flow, or with length=, diffusion_ts and copula.")
    try:
        start = datetime.fromisoformat(request.start).replace(tzinfo=UTC).timestamp()
    except ValueError:
        raise UserError(f"start={request.start} is not a date. Write 2025-01-01, or 2025-01-01T06:00.") from None
    first, last = spec.dates.days[0], spec.dates.days[-1]
    end = (start / DAY - first) % 365.25 + (request.length or spec.window) * spec.dates.step / DAY
    if not spec.dates.yearly and end > last - first + 31:
        events.note(
            "The data covers less than a year, so these dates have its times of day and weekdays, but no seasons."
        )
    return start


def _labels(model: Model, spec: SeriesSpec, label: str | None, n: int) -> NDArray | None:
    """The one asked for, or a draw in the training data's proportions."""
    if not (names := model.can.labels):
        if label is not None:
            raise UserError("label= needs your own data with data.label=, or a GAN with model.conditioning.")
        return None
    if label is None:
        shares = torch.ones(len(names)) if model.can.invents_labels else torch.tensor(spec.label_shares)
        return shares.multinomial(n, replacement=True).numpy()
    if label not in names:
        raise unknown("label", label, names)
    return np.full(n, names.index(label))
