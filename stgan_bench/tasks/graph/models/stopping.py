"""NetGAN's two stopping criteria, which CELL shares."""

from typing import Literal

from stgan_bench.contracts import Monitor

type Stop = Literal["validation", "overlap"]


def stopping_rule(stop: Stop, every: int, patience: int | None, overlap: float) -> Monitor:
    """The best link prediction, or the first graph that shares enough edges with the input."""
    if stop == "validation":
        return Monitor(every, "auc_plus_ap", patience)
    return Monitor(every, "edge_overlap", target=overlap, keep="last")
