"""The page of one run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from stgan_bench.contracts import Breakdown, Metric, Plot
from stgan_bench.pages import render
from stgan_bench.records.record import Record
from stgan_bench.records.verdict import Verdict

NAMED, OPEN, LISTED = 3, 10, 1000  # parts: in the verdict, in view, and on the page at all


@dataclass
class Parts:
    """A breakdown, from its weakest part to its strongest."""

    breakdown: Breakdown
    metrics: Mapping[str, Metric]

    def __post_init__(self) -> None:
        self.columns = {**self.breakdown.scores, **self.breakdown.facts}
        name, scores = next(iter(self.breakdown.scores.items()))
        order = np.argsort(scores if self.metrics[name].better == "higher" else -scores, kind="stable")
        self.rows = [
            (self.breakdown.names[part], [column[part].item() for column in self.columns.values()])
            for part in order[:LISTED]
        ]
        self.weakest = [name for name, _ in self.rows[: min(NAMED, len(order) // 2)]]


def report_page(
    record: Record, metrics: Mapping[str, Metric], parts: Sequence[Parts], images: Sequence[tuple[Plot, str]]
) -> str:
    """`images` are the plots, each with its source."""
    return render(
        "report.html", record=record, verdict=Verdict.of(record), metrics=metrics, parts=parts, images=images, open=OPEN
    )
