"""A series cut into whole days."""

from dataclasses import replace

import numpy as np

from stgan_bench.errors import UserError
from stgan_bench.sources.timelines import Timeline
from stgan_bench.tasks.series.dates import DAY


def whole_days(source: Timeline, window: int | None) -> Timeline:
    """Each day that has all its steps on the local clock becomes a piece, one window long."""
    calendar, clock = source.calendar, source.clock()
    step = (calendar.step or np.median(np.diff(clock))) if calendar and calendar.dated and not calendar.events else DAY
    if not calendar or not 0 < step < DAY or DAY % step:
        raise UserError("data.whole_days=true needs dates and times at an even step that divides a day, such as hours.")
    steps = round(DAY / step)
    if window not in (None, steps):
        raise UserError(f"With data.whole_days=true a window is one day, of {steps} steps. Set data.window={steps}.")
    piece, day = np.repeat(np.arange(len(source.lengths)), source.lengths), clock // DAY
    firsts = np.flatnonzero((np.diff(day, prepend=np.inf) != 0) | (np.diff(piece, prepend=-1) != 0))
    starts = firsts[np.diff(firsts, append=len(day)) == steps]
    if not len(starts):
        raise UserError(f"No day has all its {steps} steps, from midnight to midnight. Leave out data.whole_days.")
    kept = (starts[:, None] + np.arange(steps)).ravel()
    ids, owners = np.unique(source.row_owners[starts], return_inverse=True)
    left_out = f"; {len(day) - len(kept):,} rows of other days are left out" * (len(kept) < len(day))
    return replace(
        source,
        rows=source.rows[kept],
        lengths=np.full(len(starts), steps),
        owners=None if source.owners is None else owners,
        labels=None if source.labels is None else source.labels[ids],
        ids=None if source.ids is None else source.ids[ids],
        texts={name: cells[kept] for name, cells in source.texts.items()},
        calendar=replace(calendar, step=float(step), times=calendar.times[kept], local=calendar.local[kept]),
        window=steps,
        facts=source.facts | {"whole days": f"{len(starts):,}{left_out}"},
    )
