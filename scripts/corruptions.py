"""Corruptions of real data against the series metrics: the table in docs/metrics.md.

    python scripts/corruptions.py stocks [SUITE]

Of every ten stretches, four train, two test, and four are unseen data that stands in for a perfect generator.
(The usual validation split is four stretches in all on Stocks, which is itself a case of dropped modes.)
"""

import sys
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

from stgan_bench.config import compose
from stgan_bench.io.text import number
from stgan_bench.runner.machine import computing
from stgan_bench.runner.parts import load_data
from stgan_bench.runner.scoring import Scorer
from stgan_bench.sources.splits import by_stretch
from stgan_bench.tasks.series.data import WINDOWS_PER_STRETCH, SeriesData
from stgan_bench.tasks.series.task import TASK

CPU, SPLITS = torch.device("cpu"), 20
ROLES = np.array([0, 1, 2, 0, 1, 0, 1, 2, 0, 1])  # 0 trains, 1 is unseen, 2 tests


def with_unseen(name: str, split: int) -> SeriesData:
    data = load_data(compose.settings("data", [f"data={name}", f"data.split={split}"])["data"])
    data.assign(by_stretch(len(data.rows), WINDOWS_PER_STRETCH * data.window, split, ROLES))
    return data


def corruptions(data: SeriesData) -> dict[str, NDArray]:
    unseen, train, random = data.windows("validation"), data.windows("train"), np.random.default_rng(0)
    count, steps, features = unseen.shape
    flat = data.standardised(unseen).reshape(count, -1)
    main_axis = np.linalg.eigh(np.cov(flat.T))[1][:, -1]
    one_half = np.argsort(flat @ main_axis * np.sign(main_axis.sum()))[: count // 2]

    def noisy(windows: NDArray, share: float) -> NDArray:
        return windows + share * data.deviation * random.standard_normal(windows.shape)

    return {
        "time shuffled": np.take_along_axis(unseen, random.random((count, steps, 1)).argsort(1), 1),
        "time reversed": unseen[:, ::-1],
        "features shuffled between windows": np.take_along_axis(
            unseen, random.random((count, 1, features)).argsort(0), 0
        ),
        "noise of 0.1 deviations added": noisy(unseen, 0.1),
        "smoothed over 5 steps": uniform_filter1d(unseen, 5, axis=1),
        "collapsed to ten windows": unseen[random.choice(random.choice(count, 10, replace=False), count)],
        "half the modes dropped": unseen[np.sort(random.choice(one_half, count))],
        "replayed": train,
        "replayed with noise of 0.01": noisy(train, 0.01),
    }


def scores(data: SeriesData, samples: NDArray, names: Sequence[str]) -> dict[str, float]:
    """Of samples that are rounded and clipped as a model's are."""
    scorer = Scorer(TASK, data, names, CPU)
    found = scorer.score(scorer.metrics, data.spec.conform(samples), "test")
    return {metric.name: score for metric, score in found if score is not None}


def matrix(name: str, metrics: Sequence[str]) -> tuple[dict[str, tuple[float, float]], dict[str, dict[str, float]]]:
    """The range of unseen data's scores over the splits, and each corruption's scores on the first split."""
    real = []
    for split in reversed(range(SPLITS)):
        data = with_unseen(name, split)
        real.append(scores(data, data.windows("validation"), metrics))
    ranges = {metric: (min(s[metric] for s in real), max(s[metric] for s in real)) for metric in real[0]}
    return ranges, {label: scores(data, samples, metrics) for label, samples in corruptions(data).items()}


def worse(metric: str, score: float, real: tuple[float, float]) -> bool:
    better = next(known.better for known in TASK.metrics if known.name == metric)
    return score > real[1] if better == "lower" else better == "higher" and score < real[0]


if __name__ == "__main__":
    with computing(CPU, 1):
        ranges, table = matrix(
            sys.argv[1], compose.scoring({"only": sys.argv[2:] or ["standard"]}, "series")["metrics"]
        )
    ranges.pop("forecast_last_step", None)  # it does not depend on the samples
    print("| Samples |", " | ".join(f"`{metric}`" for metric in ranges), "|")
    print("|---|" + "--:|" * len(ranges))
    print(
        "| unseen real data, 20 splits |",
        " | ".join(f"{number(a)} to {number(b)}" for a, b in ranges.values()),
        "|",
    )
    for label, row in table.items():
        cells = (f"**{number(row[m])}**" if worse(m, row[m], ranges[m]) else number(row[m]) for m in ranges)
        print(f"| {label} |", " | ".join(cells), "|")
