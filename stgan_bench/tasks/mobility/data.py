"""Days of trips between tiles, split: the published sets, a simulated city, and users' own trips."""

from pathlib import Path
from typing import Annotated, Literal, get_args, override

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import BaseModel, Field, NonNegativeInt
from torch import Tensor

from stgan_bench.contracts import SPLITS, Dataset
from stgan_bench.errors import UserError
from stgan_bench.io.arrays import is_array_file, read_counts
from stgan_bench.io.dialect import Dialect
from stgan_bench.io.digest import digest
from stgan_bench.io.download import PublicFile
from stgan_bench.io.grid import Grid, distances_km
from stgan_bench.io.trips import Tiling, Trips
from stgan_bench.tasks.mobility import published
from stgan_bench.tasks.mobility.days import CitySpec

MIN_DAYS, MAX_TILES = 20, 400
type Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]


class Season(BaseModel):
    """Generated days have no date, so the kind of day is chosen in the data. Empty means all."""

    weekdays: list[Weekday] = []
    months: list[Annotated[int, Field(ge=1, le=12)]] = []

    def holds(self, dates: NDArray) -> NDArray:
        weekday = np.array(get_args(Weekday.__value__))[(dates.astype(int) + 3) % 7]  # 1970 began on a Thursday
        month = dates.astype("datetime64[M]").astype(int) % 12 + 1
        return np.isin(weekday, self.weekdays or weekday) & np.isin(month, self.months or month)


class CityData(Dataset):
    """Days are taken as independent: at random, 70% train, 10% validate and 20% test."""

    def __init__(self, flows: NDArray, bounds: NDArray | None, chosen: NDArray, test: NDArray | None = None) -> None:
        if flows.shape[1] > MAX_TILES or flows.shape[1] < 2:
            raise UserError(
                f"The trips touch {flows.shape[1]} tiles; 2 to {MAX_TILES} are possible. Change data.tile_metres."
            )
        order = np.random.default_rng(0).permutation(len(flows))
        order = order[chosen[order]]
        test = order[: len(order) // 5] if test is None else test[chosen[test]]
        rest = order[~np.isin(order, test)]
        if len(order) < MIN_DAYS or len(test) < 2:
            raise UserError(f"There are {len(order)} days to learn from; at least {MIN_DAYS} are needed.")
        parts = rest[len(order) // 10 :], rest[: len(order) // 10], test
        self.days = {split: flows[index].astype(np.int32) for split, index in zip(SPLITS, parts, strict=True)}
        self.split = {split: len(days) for split, days in self.days.items()}
        self.spec = CitySpec(flows.shape[1], None if bounds is None else bounds.round(9).tolist())
        self.values_hash = digest(*self.days.values(), None if bounds is None else bounds.round(5))
        self.facts: dict[str, str] = {}

    @override
    def train(self, device: torch.device) -> Tensor:
        return torch.as_tensor(self.days["train"], dtype=torch.float32, device=device)

    @override
    def describe(self) -> dict[str, str]:
        typical = np.median(self.days["train"].sum((1, 2)))
        return self.facts | {
            "tiles": f"{self.spec.tiles}, with a median of {typical:,.0f} trips a day",
            "days": ", ".join(f"{count:,} {split}" for split, count in self.split.items()),
        }


class PublishedCity(CityData):
    """With the authors' own test days."""

    def __init__(self, file: PublicFile, season: Season) -> None:
        name = Path(file.path).stem
        test = np.array(published.facts(name)["test_days"])
        super().__init__(published.daily_flows(file), published.tile_bounds(name), season.holds(published.DATES), test)


class ToyCity(CityData):
    """Trips that fall off with distance, go to work on weekdays and to the park at weekends, and follow the seasons."""

    def __init__(
        self,
        side: Annotated[int, Field(ge=2)],
        days: Annotated[int, Field(ge=MIN_DAYS)],
        seed: NonNegativeInt,
        season: Season,
    ) -> None:
        random = np.random.default_rng(seed)
        dates = np.datetime64("2019-01-01") + np.arange(days).astype("timedelta64[D]")
        bounds = Grid(0, 0, 0.01, 0.01, side, side).bounds()
        homes, work, parks = random.lognormal(0, 0.7, (3, side**2))
        pull = np.where(np.is_busday(dates)[:, None], work, parks)
        activity = (1 - 0.5 * np.cos(2 * np.pi * np.arange(days) / 365)) * random.lognormal(0, 0.15, days)
        rates = 30 * activity[:, None, None] * homes[:, None] * pull[:, None] * np.exp(-distances_km(bounds) / 1.5)
        super().__init__(random.poisson(rates.round(3)), bounds, season.holds(dates))


class OwnCity(CityData):
    """Tables of trips, or a ready (days, n, n) array."""

    own = True

    def __init__(self, path: Path, season: Season, tiling: Tiling, dialect: Dialect) -> None:
        if is_array_file(path):
            flows = read_counts(path, "od")
            if flows.ndim != 3 or flows.shape[1] != flows.shape[2] or (flows % 1).any():
                raise UserError(f"{path.name} has shape {flows.shape}; expected whole numbers of trips, (days, n, n).")
            if season != Season():
                raise UserError("An array has no dates, so data.weekdays and data.months cannot choose from it.")
            super().__init__(flows, None, np.ones(len(flows), bool))
            return
        with Trips(path, tiling, dialect) as trips:
            flows, tiles = trips.daily_flows()
        super().__init__(flows, trips.grid.bounds()[tiles], season.holds(trips.days.astype("datetime64[D]")))
        self.facts = trips.describe()
