"""Where run records are found: in run folders, and beside a leaderboard that was built from them."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from stgan_bench.errors import UserError
from stgan_bench.io.atomic import write_text
from stgan_bench.record import Record

RECORDS = "records.jsonl"
_PACKAGE = Path(__file__).resolve().parent.parent
_SHIPPED = _PACKAGE / "published"  # in a wheel
PUBLISHED = _SHIPPED if _SHIPPED.is_dir() else _PACKAGE.parent / "outputs" / "leaderboards" / "published"


def read_records(source: Path) -> list[Record]:
    """From a leaderboard's folder, an output folder, or any folder of runs."""
    source = source.expanduser()
    if not source.is_dir():
        raise UserError(f"There is no folder {source}")
    if (file := source / RECORDS).exists():
        lines = enumerate(file.read_bytes().splitlines(), 1)
        return [Record.parse(line, f"{file}, line {number},") for number, line in lines if line.strip()]
    runs = source / "runs"
    files = runs.glob("*/*/*/*/result.json") if runs.is_dir() else source.glob("**/seed*/result.json")
    return [Record.read(file) for file in sorted(files)]


def gather(output_dir: Path, others: Sequence[Path], published: bool) -> list[Record]:
    """Published rows come only for the splits that the user's own runs are on, if there are any."""
    records = [record for source in [output_dir] * output_dir.is_dir() + [*others] for record in read_records(source)]
    if published:
        own = {record.data_hash for record in records}
        beside = [record for record in read_records(PUBLISHED) if not own or record.data_hash in own]
        records += [record.model_copy(update={"published": True}) for record in beside]
    if not records:
        raise UserError(f"There are no runs in {output_dir}. Train a model first, or add published=true.")
    return records


def write_records(folder: Path, records: Iterable[Record]) -> None:
    lines = {record.model_dump_json(exclude={"code_files", "real_records"}) + "\n" for record in records}
    write_text(folder / RECORDS, "".join(sorted(lines)))
