"""Published series that come with a protocol: AQI-36's hidden values, and SKAB's experiments."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stgan_bench.io.download import PublicFile
from stgan_bench.sources.timelines import Timeline
from stgan_bench.sources.timelines.built_in import published_table

TEST_MONTHS, VALIDATION_MONTHS = (3, 6, 9, 12), (2, 5, 8, 11)
NORMAL_PARTS = 8  # each is then about as long as an experiment


@dataclass(kw_only=True)
class Masked(Timeline):
    hidden: NDArray  # (R, D)


def air_stations(file: PublicFile, masked_file: PublicFile) -> Masked:
    whole, masked = published_table(file, []), published_table(masked_file, [])
    month = pd.DatetimeIndex(whole.shown_times()).month
    whole.roles = 2 * month.isin(TEST_MONTHS) + month.isin(VALIDATION_MONTHS)
    return Masked(**vars(whole), hidden=np.isnan(masked.rows) & ~np.isnan(whole.rows))


def pump_rig(files: dict[str, PublicFile]) -> Timeline:
    """Each experiment is an id. The recording without faults has no labels, and is cut into parts."""
    parts = {}
    for name, file in files.items():
        table = pd.read_csv(file.fetch(), sep=";").drop(columns=["datetime", "changepoint"], errors="ignore")
        if "anomaly" in table:
            parts[name], names = table.to_numpy(), list(table)
        else:
            cut = np.array_split(table.assign(anomaly=np.nan).to_numpy(), NORMAL_PARTS)
            parts |= {f"{name} {number}": rows for number, rows in enumerate(cut, 1)}
    return Timeline.of(list(parts.values()), names, ids=np.array(list(parts)))
