"""Z-GCNETs' images: the zigzag persistence of the graphs in a window."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from torch import Tensor

from stgan_bench.errors import UserError
from stgan_bench.io.digest import digest
from stgan_bench.nn import zigzag
from stgan_bench.tasks.demand.places import PlaceSpec
from stgan_bench.tasks.demand.timeline import Spec

CHAINED, CACHED = 12, 10_000  # windows in one zigzag; windows whose intervals are kept
QUIET_DAYS = 7  # with no edge, at the end of the data


class Topology:
    """A step's graph is the data's own of that day. Without those, it is the links between places of similar value."""

    def __init__(self, spec: Spec, kind: str, threshold: float, side: int) -> None:
        self.places, self.kind, self.threshold, self.side = spec.places, kind, threshold, side
        self.links = np.column_stack(sparse.triu(spec.graph(), 1).nonzero())
        self.daily: dict[int, list[zigzag.Simplex]] = defaultdict(list)
        for slot, i, j in spec.daily_edges if isinstance(spec, PlaceSpec) else ():
            self.daily[slot] += [(min(i, j), max(i, j))] * (i != j)
        self.cache: dict[str, NDArray] = {}

    def _graph(self, frame: NDArray, slot: int) -> list[zigzag.Simplex]:
        if self.daily and slot > max(self.daily) + QUIET_DAYS:
            raise UserError("zgcnets has this data's daily graphs only up to its end, so it cannot go on from input=.")
        if self.daily:
            return self.daily.get(slot, [])
        distances = np.abs(frame[self.links[:, 0]] - frame[self.links[:, 1]])
        return list(map(tuple, self.links[distances <= self.threshold * distances.max(initial=0)].tolist()))

    def __call__(self, past: Tensor, slot: Tensor) -> Tensor:
        """(B, 1, side, side), from windows and the slots that follow them."""
        if self.kind == "constant":
            return past.new_ones(len(past), 1, self.side, self.side)
        windows, slots, steps = past.detach().flatten(2).cpu().numpy(), slot.tolist(), past.shape[1]
        keys = list(map(digest, windows, slots, strict=True))
        found = {key: self.cache[key] for key in keys if key in self.cache}
        for first, key in enumerate(keys):
            if key in found:
                continue
            # A window's intervals are those of a longer zigzag, cut at its ends. So windows that follow on share one.
            last = first
            while last + 1 < min(len(keys), first + CHAINED) and slots[last + 1] == slots[last] + 1:
                if not np.array_equal(windows[last + 1, :-1], windows[last, 1:]):
                    break
                last += 1
            frames = [*windows[first], *windows[first + 1 : last + 1, -1]]
            graphs = [self._graph(frame, slots[first] - steps + step) for step, frame in enumerate(frames)]
            intervals = zigzag.intervals(graphs, self.places, int(self.kind == "loops"))
            found |= {keys[first + shift]: (intervals - shift).clip(0, steps - 1) for shift in range(last - first + 1)}
        self.cache |= found if len(self.cache) < CACHED else {}
        return past.new_tensor(np.array([zigzag.image(found[key], steps, self.side) for key in keys]))[:, None]
