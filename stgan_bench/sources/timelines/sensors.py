"""Series at places that a graph links: road sensors, a token's traders, and a simulated ring road."""

import hashlib
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, NonNegativeInt, PositiveInt

from stgan_bench import events
from stgan_bench.errors import UserError
from stgan_bench.io.arrays import read_array
from stgan_bench.io.atomic import reading, writing
from stgan_bench.io.download import PublicFile, data_folder, download, unavailable
from stgan_bench.sources.timelines import Calendar, Timeline
from stgan_bench.sources.timelines.built_in import published


def roads(file: PublicFile, graph_file: PublicFile, start: str, minutes: PositiveInt) -> Timeline:
    return replace(published(file, start, minutes), graph=np.loadtxt(graph_file.fetch(), delimiter=","))


def ring_road(
    sensors: Annotated[int, Field(ge=3)], days: PositiveInt, minutes: PositiveInt, seed: NonNegativeInt
) -> Timeline:
    """Speeds. Jams arise at random, most often in the rush hours, and travel upstream by one sensor at each step."""
    random, steps = np.random.default_rng(seed), days * 24 * 60 // minutes
    hours = np.arange(steps) * minutes / 60
    rush = sum(np.exp(-np.square(hours % 24 - peak) / 4) for peak in (8, 17)) * (hours // 24 % 7 < 5)
    jams = (random.random((steps, sensors)) < 0.01 + 0.06 * rush[:, None]) * random.exponential(1, (steps, sensors))
    for step in range(1, steps):
        jams[step] += 0.2 * jams[step - 1] + 0.7 * np.roll(jams[step - 1], -1)
    speeds = (random.uniform(60, 70, sensors) - 10 * rush[:, None]) / (1 + jams) + random.normal(0, 1, jams.shape)
    names, ring = [f"sensor_{index}" for index in range(sensors)], np.roll(np.eye(sensors), 1, 0)
    calendar = Calendar.even("2019-01-07", 60 * minutes, steps)
    return Timeline.of([speeds.clip(1).round(1)], names, calendar=calendar, graph=ring + ring.T)


def token(
    file: PublicFile,
    price_file: PublicFile,
    edge_files: PublicFile,
    days: PositiveInt,
    skipped: NonNegativeInt,
    start: str,
) -> Timeline:
    """Each trader's daily degree, and the closing price, which is linked to all. The first `skipped` of the `days` of
    edges come before the degrees."""
    degrees = read_array(file.fetch(), "arr_0")[..., 0]
    prices = np.loadtxt(price_file.fetch(), delimiter="\t", usecols=4)[::-1]
    edges = _daily_edges(edge_files, days) - [skipped, 0, 0]
    edges = edges[(edges[:, 0] >= 0) & (edges[:, 0] < len(prices))]
    early, graph = edges[edges[:, 0] < len(prices) // 2], np.zeros((degrees.shape[1] + 1,) * 2)
    graph[early[:, 1], early[:, 2]] = graph[-1, :-1] = 1  # by the first half, which all lies in the training split
    names = [*(f"trader_{index}" for index in range(degrees.shape[1])), "price"]
    calendar = Calendar.even(start, 86_400, len(prices), "date")
    rows, graph = np.column_stack([degrees, prices]), np.maximum(graph, graph.T)
    return Timeline.of([rows], names, calendar=calendar, graph=graph, daily_edges=edges)


def _daily_edges(file: PublicFile, days: int) -> NDArray:
    """The file's URL has `{}` for a day's number, and its hash is that of the sorted edges."""

    def checked(edges: NDArray) -> NDArray | None:
        edges = np.unique(edges.astype("<i4"), axis=0)
        return edges if hashlib.sha256(edges.tobytes()).hexdigest() == file.sha256 else None

    if not (target := data_folder() / file.path).exists():
        try:
            if (edges := checked(_download(file.url, days))) is None:
                raise ValueError("wrong content")
            with writing(target) as archive:
                np.savez_compressed(archive, day=edges[:, 0], src=edges[:, 1], dst=edges[:, 2])
        except (OSError, ValueError) as error:
            raise unavailable(f"the lines of {file.url} as arrays day, src and dst, from 0,", target, error) from error
    with reading(target), np.load(target) as archive:
        if (edges := checked(np.column_stack([archive[key] for key in ("day", "src", "dst")]))) is None:
            raise UserError(f"{target} does not hold the published edges. Move it away to have them downloaded.")
    return edges


def _download(url: str, days: int) -> NDArray:
    edges = []
    with tempfile.TemporaryDirectory() as folder:
        for day in events.counted("daily graphs", days):
            download(url.format(day + 1), path := Path(folder, "day.txt"))
            lines = np.array(path.read_text("ascii").split(), float).reshape(-1, 3)
            edges += [(day, i - 1, j - 1) for i, j, _ in lines]
    return np.array(edges)
