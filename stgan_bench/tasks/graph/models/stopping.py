"""NetGAN's two stopping criteria, which CELL shares."""

from typing import Literal

from pydantic import PositiveInt

from stgan_bench.contracts import Monitor
from stgan_bench.nn.settings import Fraction, Group


class Stopping(Group):
    stop: Literal["validation", "overlap"]
    patience: PositiveInt | None
    overlap: Fraction
    validate_every: PositiveInt | None

    def monitor_of_phase(self) -> Monitor | None:
        """The best link prediction, or the first graph that shares enough edges with the input."""
        if not self.validate_every:
            return None
        if self.stop == "validation":
            return Monitor(self.validate_every, "auc_plus_ap", self.patience)
        return Monitor(self.validate_every, "edge_overlap", target=self.overlap, keep="last")
