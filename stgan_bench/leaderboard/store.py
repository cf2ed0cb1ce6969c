"""Where run records are found: in run folders, and beside a leaderboard that was built from them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from stgan_bench.errors import Damaged, UserError, describe
from stgan_bench.io.atomic import write_text
from stgan_bench.records.record import Record

RECORDS = "records.jsonl"
_PACKAGE = Path(__file__).resolve().parent.parent
_SHIPPED = _PACKAGE / "published"  # in a wheel
PUBLISHED = _SHIPPED if _SHIPPED.is_dir() else _PACKAGE.parent / "outputs" / "leaderboards" / "published"


@dataclass
class Found:
    """Records, where each one lies, and a line on each that cannot be read."""

    output_dir: Path | None = None
    records: list[Record] = field(default_factory=list)
    damaged: list[str] = field(default_factory=list)
    files: dict[int, Path] = field(default_factory=dict)  # by the record's id()

    @classmethod
    def in_(cls, output_dir: Path, others: Sequence[Path] = ()) -> Found:
        found = cls(output_dir)
        for source in [output_dir] * output_dir.is_dir() + [*others]:
            found.add(source)
        return found

    def add(self, source: Path) -> None:
        """From a leaderboard's folder, an output folder, a run's folder, or any folder of runs."""
        source = source.expanduser()
        if not source.is_dir():
            raise UserError(f"There is no folder {source}")
        if (file := source / RECORDS).exists():
            for number, line in enumerate(file.read_bytes().splitlines(), 1):
                if line.strip():
                    self._take(file, partial(Record.parse, line, f"{file}, line {number},"))
            return
        if (file := source / "result.json").exists():
            self._take(file, partial(Record.read, file))
            return
        runs = source / "runs"
        for file in sorted(runs.glob("*/*/*/*/result.json") if runs.is_dir() else source.glob("**/seed*/result.json")):
            self._take(file, partial(Record.read, file))

    def _take(self, file: Path, read: Callable[[], Record]) -> None:
        try:
            self.records.append(read())
            self.files[id(self.records[-1])] = file
        except (UserError, OSError) as error:
            self.damaged.append(describe(error))

    def folder_of(self, record: Record) -> Path:
        return self.files[id(record)].parent

    def is_local(self, record: Record) -> bool:
        """Whether it is of a run folder in the output folder."""
        file = self.files.get(id(record), Path(RECORDS))
        return file.name != RECORDS and self.output_dir is not None and file.is_relative_to(self.output_dir)


def read_records(source: Path) -> list[Record]:
    """All of them, or an error: what is compared with has to be whole."""
    found = Found()
    found.add(source)
    if found.damaged:
        raise Damaged(found.damaged[0])
    return found.records


def gather(output_dir: Path, others: Sequence[Path], published: bool) -> Found:
    """Published rows come only for the splits that the user's own runs are on, if there are any."""
    found = Found.in_(output_dir, others)
    if published:
        own = {record.values_hash for record in found.records}
        beside = [record for record in read_records(PUBLISHED) if not own or record.values_hash in own]
        found.records += [record.model_copy(update={"published": True}) for record in beside]
    if not found.records:
        usual = f"There are no runs in {output_dir}. Train a model first, or add published=true."
        raise UserError(found.damaged[0] if found.damaged else usual)
    return found


def write_records(folder: Path, records: Iterable[Record]) -> None:
    lines = {
        record.model_dump_json(exclude={"code_files", "real_records", "wandb_id", "weakest"}) + "\n"
        for record in records
    }
    write_text(folder / RECORDS, "".join(sorted(lines)))
