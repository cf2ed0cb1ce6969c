"""MoGAN's data as its authors publish it: 730 daily files for each city and mode."""

import hashlib
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray

from stgan_bench import events
from stgan_bench.errors import UserError
from stgan_bench.io.arrays import read_array
from stgan_bench.io.atomic import writing
from stgan_bench.io.download import PublicFile, data_folder, download, unavailable
from stgan_bench.sources.trips import Flows

DATES = np.arange("2018-01-01", "2020-01-01", dtype="datetime64[D]")
MERCATOR_RADIUS = 6_378_137


def city(file: PublicFile) -> Flows:
    """With the authors' own test days."""
    name = Path(file.path).stem
    return Flows(daily_flows(file), DATES, tile_bounds(name), test=np.array(facts(name)["test_days"]))


@cache
def facts(name: str) -> dict[str, Any]:
    return yaml.safe_load(Path(__file__).with_name("published.yaml").read_bytes())[name]


def tile_bounds(name: str) -> NDArray:
    city = facts(name)
    cells = np.column_stack([city["columns"], city["rows"]])
    x, y = np.moveaxis((city["corner"] + city["side"] * np.stack([cells, cells + 1], 1)) / MERCATOR_RADIUS, 2, 0)
    return np.degrees(np.stack([x, np.arctan(np.sinh(y))], 2)).reshape(-1, 4)


def _is_published(flows: NDArray, file: PublicFile) -> bool:
    return hashlib.sha256(flows.astype("<i4").tobytes()).hexdigest() == file.sha256


def daily_flows(file: PublicFile) -> NDArray:
    """The file's URL is the folder of daily files, and its hash that of the stacked matrices."""
    target = data_folder() / file.path
    if not target.exists():
        try:
            flows = _download(file, days := target.with_suffix(".days"))
            with writing(target) as archive:
                np.savez_compressed(archive, od=flows, dates=DATES.astype(str))
            shutil.rmtree(days, ignore_errors=True)
        except (OSError, ValueError) as error:
            raise unavailable(
                f"the daily files of {file.url}, stacked by date under the key 'od',", target, error
            ) from error
    flows = read_array(target, "od")
    if not _is_published(flows, file):
        raise UserError(f"{target} does not hold the published matrices. Move it away to have them downloaded.")
    return flows.astype(np.int32)


def _download(file: PublicFile, folder: Path) -> NDArray:
    """Each day is kept in `folder` as it arrives, so that a later try goes on from there."""

    def day(date: np.datetime64) -> NDArray:
        if not (path := folder / f"{date}.npy").exists():
            download(f"{file.url}/{path.name}", path)
        return np.load(path)

    try:
        with ThreadPoolExecutor(8) as threads:
            days = threads.map(day, DATES)  # the first failure cancels the rest
            flows = np.stack([next(days) for _ in events.counted(Path(file.path).name, len(DATES))]).astype(np.int32)
        if not _is_published(flows, file):
            raise ValueError("wrong content")
    except ValueError, EOFError:
        shutil.rmtree(folder, ignore_errors=True)  # nothing tells which day is the wrong one
        raise ValueError("wrong content") from None
    return flows
