"""Electrocardiograms cut into labelled beats: WFDB records, MIT-BIH's among them, and a simulated heart."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import NonNegativeInt

from stgan_bench.errors import UserError
from stgan_bench.io.arrays import MAX_VALUES
from stgan_bench.io.download import PublicFile
from stgan_bench.io.text import listed
from stgan_bench.sources.splits import CYCLE, by_id, by_time
from stgan_bench.sources.timelines import Timeline
from stgan_bench.sources.timelines.built_in import Sequences

# The AAMI's classes by annotation symbol: normal, supraventricular, ventricular and fusion beats.
CLASSES = {
    symbol: name for name, symbols in {"N": "NLRej", "S": "AaJS", "V": "VE", "F": "F"}.items() for symbol in symbols
}
BEFORE, BEAT = 0.2, 0.6  # seconds: up to the annotated peak, and in all
FEWEST = 5  # beats that make a class

# McSharry et al.'s heart (2003) has five waves, P to T. Each class has their heights a, and then their widths b.
FIRST_PHASE, ANGLES = -2.0018, np.radians([-90, -15, 0, 15, 160])
WAVES = {
    "N": ((0.7, -7, 30, -3, 0.2), (0.25, 0.1, 0.1, 0.1, 0.4)),
    "S": ((0.2, -1, 30, -10, 0.2), (0.25, 0.1, 0.1, 0.1, 0.4)),
    "V": ((0.1, 0, 30, -10, 0.5), (0.6, 0.1, 0.1, 0.1, 0.2)),
    "F": ((0.8, -10, 30, -10, 0.5), (0.25, 0.1, 0.1, 0.1, 0.2)),
}


def phases(steps: int) -> NDArray:
    """One turn of the heart's phase θ, within (−π, π]."""
    return np.pi - (np.pi - FIRST_PHASE - 2 * np.pi * np.arange(steps) / steps) % (2 * np.pi)


def simulated(sequences: Sequences, seed: NonNegativeInt, window: int) -> Timeline:
    """Each wave is a bell of height ab², with its height and width varied from beat to beat."""
    random = np.random.default_rng(seed)
    kinds = random.choice(len(WAVES), sequences, p=[0.7, 0.1, 0.1, 0.1])
    a, b = np.array(list(WAVES.values()))[kinds].swapaxes(0, 1)[:, :, None] * random.normal(
        1, 0.1, (2, sequences, 1, 5)
    )
    bells = a * b**2 * np.exp(-np.square((phases(window)[:, None] - ANGLES) / b) / 2)
    beats = 4 * bells.sum(2, keepdims=True) + random.normal(0, 0.01, (sequences, window, 1))
    return Timeline.of(list(beats.round(3)), ["lead"], labels=np.array(list(WAVES))[kinds], rate=window / BEAT)


@dataclass
class Recording:
    leads: dict[str, NDArray]
    rate: float
    peaks: NDArray | None = None  # the steps of its annotated beats,
    symbols: Sequence[str] = ()  # and their symbols

    @classmethod
    def read(cls, header: Path) -> Recording:
        try:
            import wfdb
        except ImportError as error:
            raise UserError("ECG records need a reader: install stgan-bench with its `ecg` extra.") from error
        header = header.absolute()  # so that wfdb cannot take it for an address
        try:
            record = wfdb.read_record(header, layout="uniform")
            names = [lead.name or f"lead_{place}" for place, lead in enumerate(record.metadata.signals, 1)]
            found = cls(dict(zip(names, record.signals.values.T, strict=True)), record.metadata.fs)
            if (marks := header.with_suffix(".atr")).exists():
                notes = wfdb.read_annotations(marks)
                found.peaks, found.symbols = notes.sample, notes.symbol
        except (OSError, ValueError, IndexError) as error:
            raise UserError(f"Cannot read the record {header.name}: {error}") from error
        return found

    def signals(self, names: Sequence[str]) -> NDArray:
        return np.column_stack([self.leads[name] for name in names])

    def beats(self, names: Sequence[str]) -> tuple[NDArray, NDArray]:
        """Those of a known class that lie wholly in the record, (N, T, D), and their classes."""
        assert self.peaks is not None
        rows, steps = self.signals(names), round(BEAT * self.rate)
        starts, classes = (
            self.peaks - round(BEFORE * self.rate),
            np.array([CLASSES.get(s, "") for s in self.symbols], str),
        )
        kept = (classes != "") & (starts >= 0) & (starts + steps <= len(rows))
        return rows[starts[kept, None] + np.arange(steps)], classes[kept]


def _beats(recordings: Sequence[Recording], names: Sequence[str]) -> tuple[Timeline, NDArray]:
    """Each beat is an id. With it comes the number of beats in each recording."""
    windows, classes = zip(*(recording.beats(names) for recording in recordings), strict=True)
    counts, beats = np.array(list(map(len, classes))), np.concatenate(windows)
    if len(beats) < 2:
        raise UserError("The .atr files mark no beats. Add data.rows=steps to read the signals whole.")
    timeline = Timeline.of(list(beats), names, labels=np.concatenate(classes), window=beats.shape[1])
    timeline.people, timeline.rate = np.repeat(np.arange(len(counts)), counts), recordings[0].rate
    return timeline, counts


def mitbih(files: dict[str, PublicFile], tested: list[str]) -> Timeline:
    """The `tested` records are other patients'. The last tenth of each other record validates."""
    headers = [path for path in (file.fetch() for file in files.values()) if path.suffix == ".hea"]
    timeline, counts = _beats(list(map(Recording.read, headers)), ["MLII"])
    roles = [
        np.full(n, 2) if path.stem in tested else by_time(n, (9,)) for path, n in zip(headers, counts, strict=True)
    ]
    timeline.roles = np.concatenate(roles).repeat(timeline.window)
    return timeline


def headers_at(path: Path) -> list[Path]:
    """A record's header file, or those in a folder."""
    return sorted(path.glob("[!.]*.hea")) if path.is_dir() else [path] * (path.suffix == ".hea")


def own(headers: Sequence[Path], features: Sequence[str], whole: bool) -> Timeline:
    """Beats where the records have annotations, and otherwise the signals."""
    recordings, size = [], 0
    for header in headers:
        recordings.append(latest := Recording.read(header))
        size += sum(map(len, latest.leads.values()))
        if size > 2 * MAX_VALUES:
            raise UserError(f"The records have more than the limit of {2 * MAX_VALUES:,} values. Use some of them.")
    leads = list(dict.fromkeys(name for recording in recordings for name in recording.leads))
    shared = [name for name in leads if all(name in recording.leads for recording in recordings)]
    names = list(features) or shared
    if not names or not set(names) <= set(shared):
        raise UserError(f"data.features= must name leads that every record has, which are: {listed(shared) or 'none'}.")
    if len(rates := {recording.rate for recording in recordings}) > 1:
        raise UserError(
            f"The records have different sampling rates: {listed([f'{rate:g}' for rate in sorted(rates)])}."
        )
    bare = [header.name for header, each in zip(headers, recordings, strict=True) if each.peaks is None]
    if whole or len(bare) == len(headers):
        timeline = Timeline.of([recording.signals(names) for recording in recordings], names, rate=rates.pop())
    elif bare:
        raise UserError(f"{listed(bare)} has no .atr file. Add it, or add data.rows=steps to read the signals whole.")
    else:
        timeline, counts = _beats(recordings, names)
        if (np.unique(np.asarray(timeline.labels), return_counts=True)[1] >= FEWEST).sum() < 2:
            timeline.labels, timeline.facts["classes"] = None, f"left out, since only one has {FEWEST} beats"
        many = len(counts) >= len(CYCLE)
        roles = by_id(counts).repeat(counts) if many else np.concatenate(list(map(by_time, counts)))
        timeline.roles = roles.repeat(timeline.window)
        timeline.facts["beats"] = (
            f"{counts.sum():,} of the classes N, S, V and F; data.rows=steps reads the signals whole"
        )
        timeline.facts["split"] = (
            "by record" if many else f"each record in time, since there are fewer than {len(CYCLE)}"
        )
    if unused := [name for name in leads if name not in names]:
        timeline.facts["leads left out"] = listed(unused)
    return timeline
