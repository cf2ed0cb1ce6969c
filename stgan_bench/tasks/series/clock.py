"""A table's time column, read as steps on an even grid."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stgan_bench.io.durations import seconds, spelled
from stgan_bench.io.table import Table

DAY = 86_400


@dataclass
class Clock:
    columns: Sequence[str]
    position: NDArray  # each row's step
    description: str
    dated: bool = False
    start: float = 0.0  # seconds since 1970, or the column's own number
    step: float = 1.0
    unit: Literal["own", "months", "weekdays"] = "own"

    @classmethod
    def of(
        cls,
        table: Table,
        rows: pd.DataFrame,
        columns: Sequence[str],
        sequence: NDArray,
        step: float | str | None,
        duplicates: str,
    ) -> Clock:
        if not columns:
            return cls(
                [],
                pd.Series(sequence).groupby(sequence).cumcount().to_numpy(),
                "no such column, so the rows' own order",
            )
        time = sum(table.instants(rows[name]) for name in columns)
        assert isinstance(time, np.ndarray)
        kind, frame = table.kind(rows[columns[0]]), pd.DataFrame({"sequence": sequence, "time": time})
        if duplicates == "refuse":
            advice = (
                "comes twice. Name the sequences' column with data.id=, or average such rows with data.duplicates=mean"
            )
            table.refuse(rows[columns[0]], frame.duplicated().to_numpy(), advice)
        gaps = frame.sort_values(["sequence", "time"]).groupby("sequence")["time"].diff()
        usual = float(gaps[gaps > 0].quantile(0.5, interpolation="lower")) if (gaps > 0).any() else 1.0
        length = float(f"{usual:.9g}") if step in (None, "row") else seconds(step or 1)
        dates, names = pd.to_datetime(time, unit="s") if kind == "time" else None, " and ".join(columns)
        every = f"every {length:g}" if kind == "number" else f"every {spelled(length)}"
        clock = cls(columns, np.zeros(0), f"{names}, {every}", kind == "time", time.min(), length)

        if (
            dates is not None
            and not step
            and length >= 28 * DAY
            and (dates.is_month_end.all() or dates.day.nunique() == 1)
        ):
            clock.unit, clock.step = "months", round(length / 30.4 / DAY)
            clock.description, time = f"{names}, every {clock.step} months", (12 * dates.year + dates.month).to_numpy()
        if dates is not None and not step and length == DAY and dates.day_of_week.max() < 5:
            clock.unit, clock.description = "weekdays", f"{names}, every trading day: weekends and holidays are no gaps"
        if step == "row" or clock.unit == "weekdays":
            clock.position = frame.groupby("sequence")["time"].rank(method="dense").to_numpy(int)
            clock.description += "; the rows are taken as evenly spaced" * (step == "row")
            return clock

        exact = (time - pd.Series(time).groupby(sequence).transform("min").to_numpy()) / clock.step
        clock.position = np.floor(exact + 0.5).astype(np.int64)
        if moved := int((np.abs(exact - clock.position) > 0.01).sum()):
            shared = frame.assign(time=clock.position).duplicated().sum()
            clock.description += f"; {moved:,} rows are moved to the nearest step, and {shared:,} averaged into another"
        return clock

    def first(self, window: int) -> dict[str, list[str] | list[float]]:
        """The time columns' values over one window from the data's start."""
        offsets = self.start + self.step * np.arange(window)
        if not self.dated:
            return {name: offsets.round(9).tolist() for name in self.columns[:1]}
        dates = pd.to_datetime(offsets, unit="s").round("us")
        if self.unit == "weekdays":
            dates = pd.bdate_range(dates[0], periods=window, normalize=False)
        elif self.unit == "months":
            month = pd.offsets.MonthEnd if dates[0].is_month_end else lambda count: pd.DateOffset(months=count)
            dates = pd.DatetimeIndex([dates[0] + month(int(self.step * count)) for count in range(window)])
        if len(self.columns) == 1:
            return {self.columns[0]: dates.astype(str).tolist()}
        return {
            self.columns[0]: dates.strftime("%Y-%m-%d").tolist(),
            self.columns[1]: dates.strftime("%H:%M:%S").tolist(),
        }
