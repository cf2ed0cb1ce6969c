"""Static values that `sample` is asked for, as in `where={unit:icu}`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, override

import numpy as np
import torch
from numpy.typing import NDArray

from stgan_bench.errors import UserError, unknown
from stgan_bench.io.text import listed, plain
from stgan_bench.tasks.series.encoding import Encoding, Sequences
from stgan_bench.tasks.series.windows import SeriesSpec


@dataclass(frozen=True)
class Wanted:
    said: str
    part: str  # of the sequences,
    place: int  # and the column in it
    value: float
    channels: Mapping[str, tuple[float, float]]  # the ranges that decode to it, where those are known


@dataclass(frozen=True)
class Fixed:
    values: list[Wanted] = field(default_factory=list)

    @classmethod
    def of(cls, where: Mapping[str, Any], encoding: Encoding | None) -> Fixed:
        static = {plain(name): name for name in (encoding.static if encoding else ())}
        if stray := [name for name in map(str, where) if plain(name) not in static]:
            choices = f"These are: {listed(list(static.values()))}." if static else "This run's data has none."
            raise UserError(f"where= fixes static columns, and {stray[0]} is not one. {choices}")
        return cls([_wanted(static[plain(str(name))], value, encoding) for name, value in where.items() if encoding])

    @override
    def __str__(self) -> str:
        return " and ".join(wanted.said for wanted in self.values)

    def known(self, n: int, spec: SeriesSpec) -> NDArray | None:
        if not (ranges := {name: span for wanted in self.values for name, span in wanted.channels.items()}):
            return None
        known = np.full((n, spec.window, spec.encoded.features), np.nan)
        for place, column in enumerate(spec.encoded.columns):
            if column.name in ranges:
                low, high = ranges[column.name]
                known[..., place] = low + (high - low) * torch.rand(n, 1).numpy()
        return known

    def holds(self, sequences: Sequences) -> NDArray:
        fits = np.ones(len(sequences["samples"]), bool)
        for wanted in self.values:
            fits &= (sequences[wanted.part][..., wanted.place] == wanted.value).all(1)
            if wanted.part == "samples" and "missing" in sequences:
                fits &= ~sequences["missing"][:, 0, wanted.place]
        return fits


def _wanted(name: str, value: Any, encoding: Encoding) -> Wanted:
    said = f"{name} = {value}"
    for place, category in enumerate(encoding.categories):
        if category.name == name:
            values = [each or "" for each in category.values]
            spelled = f"{value:g}" if isinstance(value, float) else str(value)
            alike = [code for code, each in enumerate(values) if each.casefold() == spelled.casefold()]
            if not alike:
                raise unknown(name, spelled, values)
            code = values.index(spelled) if spelled in values else alike[0]
            return Wanted(said, "categories", place, code, {category.channel: (code, code + 1)})
    number = next(number for number in encoding.numbers if number.name == name)
    column = number.column
    if isinstance(value, str) or column.conform(np.array(float(value)), clip=True) != value:
        codes = f"one of {listed([f'{code:g}' for code in column.codes])}"
        span = f"from {column.low:g} to {column.high:g}, with {column.decimals} decimals"
        raise UserError(f"where= cannot have {said}: it is {codes if column.codes else span}.")
    channel = number.channel_for(float(value))
    return Wanted(said, "samples", encoding.names.index(name), value, {f"number:{name}": channel} if channel else {})
