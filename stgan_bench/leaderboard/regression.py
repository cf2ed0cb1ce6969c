"""Each stored row's rank score against today's, within the noise that its seeds show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from stgan_bench.io.text import number
from stgan_bench.leaderboard.rows import Row, Spread

# On another CPU a GAN run is in effect a new seed, and a gate checks many rows, so the bound is wide: four standard
# errors, times the 1.5 by which ten seeds can understate the spread (the 90% bound of its χ² interval).
STANDARD_ERRORS, SMALLEST_SHARE = 6, 0.02
HEADINGS = ("data", "model", "preset", "score", "verdict", "stored", "now", "change", "tolerance")
type Verdict = Literal[
    "ok", "better", "new", "worse", "failed seed", "copies", "missing", "stale", "other data", "other metric"
]


@dataclass(frozen=True)
class Change:
    row: Row
    verdict: Verdict
    before: Spread | None = None
    after: Spread | None = None
    tolerance: float | None = None

    @property
    def exit_code(self) -> int:
        """1 for a regression, and 2 where the two cannot be compared."""
        if self.verdict in ("stale", "other data", "other metric"):
            return 2
        return int(self.verdict not in ("ok", "better", "new"))

    def cells(self) -> list[str]:
        first = self.row.first
        before, after = (spread.mean if spread else None for spread in (self.before, self.after))
        change = None if before is None or after is None else after - before
        names = [first.data, f"{first.model} {self.row.variant}".strip(), first.preset, first.rank_by, self.verdict]
        return [*names, *map(number, (before, after, change, self.tolerance))]


def compare(
    stored: Sequence[Row], current: Sequence[Row], is_stale: Callable[[Row], bool] = lambda row: False
) -> list[Change]:
    def key(row: Row) -> tuple[str, ...]:
        return row.first.task, row.first.data, row.first.model, row.variant, row.first.preset

    def latest(rows: Sequence[Row]) -> dict[tuple[str, ...], Row]:
        own = (row for row in rows if not (row.first.published or row.superseded))
        return {key(row): row for row in sorted(own, key=lambda row: row.used)}

    before, after = latest(stored), latest(current)
    return [
        _judge(before[name], after.get(name), is_stale)
        if name in before
        else Change(after[name], "new", after=after[name].scores.get(after[name].first.rank_by))
        for name in sorted(before | after)
    ]


def _judge(old: Row, new: Row | None, is_stale: Callable[[Row], bool]) -> Change:
    if new:  # what was tried last is what counts, finished or not
        new = max([new, *new.others], key=lambda row: row.used)
    metric = old.first.rank_by
    before, after = old.scores.get(metric), new.scores.get(metric) if new else None
    if new is None:
        return Change(old, "missing", before)
    if is_stale(new):
        return Change(old, "stale", before, after)
    if new.first.values_hash != old.first.values_hash:
        return Change(old, "other data", before, after)
    if {record.seed for record in new.failed} - {record.seed for record in old.failed}:
        return Change(old, "failed seed", before, after)
    if before is None:
        return Change(old, "new" if old.failed else "other metric", before, after)
    if after is None:
        return Change(old, "other metric" if new.done else "missing", before)
    if new.metrics[metric].version != old.metrics[metric].version:
        return Change(old, "other metric", before, after)
    # Only the stored spread counts: a change that makes runs erratic must not widen its own tolerance.
    error = before.standard_error(Spread(after.mean, None, after.seeds))
    tolerance = max(STANDARD_ERRORS * error, SMALLEST_SHARE * abs(before.mean))
    loss = (after.mean - before.mean) * (1 if old.metrics[metric].better == "lower" else -1)
    verdict: Verdict = "worse" if loss > tolerance else "better" if loss < -tolerance else "ok"
    return Change(old, "copies" if "copies" in set(new.flags) - set(old.flags) else verdict, before, after, tolerance)
