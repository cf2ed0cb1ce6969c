"""Days in buildings: a solar home's meter, head counts in rooms, and a simulated office."""

from typing import Annotated

import numpy as np
from pydantic import Field, NonNegativeInt

from stgan_bench.io.download import PublicFile
from stgan_bench.sources.timelines import Calendar, Timeline

DAY = 86_400


def solar_home(file: PublicFile) -> Timeline:
    rows = np.loadtxt(file.fetch(), delimiter=",", skiprows=1, usecols=(1, 2), encoding="utf-8").round(3)
    return Timeline.of([rows], ["load", "solar"], calendar=Calendar.even("2011-07-01", 1800, len(rows)))


def rooms(files: dict[str, PublicFile], every: Annotated[int, Field(ge=1, le=12)]) -> Timeline:
    """ROBOD's rooms, each an id, at `every` so many five-minute steps. Its days are not consecutive."""
    import pandas as pd

    tables = [pd.read_csv(file.fetch(), usecols=["timestamp", "occupant_count"]) for file in files.values()]
    table = pd.concat(tables, keys=range(len(tables)))[::every]
    local = pd.to_datetime(table["timestamp"]).dt.tz_localize(None).dt.as_unit("s").to_numpy().astype(np.float64)
    starts = np.flatnonzero(np.diff(local, prepend=0) != 300 * every)
    return Timeline(
        table[["occupant_count"]].to_numpy(np.float64),
        ["occupants"],
        np.diff(starts, append=len(local)),
        table.index.codes[0][starts].astype(np.int64),
        calendar=Calendar("time", True, 300 * every, local, local),
    )


def office(days: Annotated[int, Field(ge=50)], seed: NonNegativeInt, window: Annotated[int, Field(ge=8)]) -> Timeline:
    """Twelve people come at about nine and stay for about eight hours. Few come at weekends, and fewer in August."""
    random, calendar = np.random.default_rng(seed), Calendar.even("2024-01-01", DAY / window, days * window)
    day, hours = np.arange(days)[:, None, None], 24 * np.arange(window)[:, None] / window
    share = np.where(day % 7 < 5, 0.85, 0.08) * np.where(np.abs(day % 366 - 228) < 16, 0.5, 1)
    comes, arrives = random.random((days, 1, 12)) < share, random.normal(9, 0.8, (days, 1, 12))
    present = comes & (arrives <= hours) & (hours < arrives + random.normal(8, 1, arrives.shape))
    return Timeline.of([present.sum(2).reshape(-1, 1)], ["occupants"], calendar=calendar)
