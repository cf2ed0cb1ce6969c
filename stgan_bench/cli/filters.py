"""Which runs `leaderboard`, `compare` and `runs` read."""

from collections.abc import Sequence

from stgan_bench.errors import UserError, unknown
from stgan_bench.io.dialect import Names
from stgan_bench.records.record import Record
from stgan_bench.runner.config import Folder, Settings


class Only(Settings):
    model: Names
    data: Names
    metric: Names
    task: Names
    preset: Names

    def admits(self, record: Record) -> bool:
        """Only trained models depend on a preset."""
        wanted = [(self.model, record.model), (self.data, record.data), (self.task, record.task)]
        wanted += [(self.preset, record.preset)] * (record.kind == "model")
        return all(not names or name in names for names, name in wanted)

    def select(self, records: Sequence[Record]) -> list[Record]:
        """A name that no run has is refused."""
        chosen = list(filter(self.admits, records))
        present = {kind: {getattr(record, kind) for record in records} for kind in ("model", "data", "task", "preset")}
        if chosen:
            present["metric"] = {name for record in chosen for name in record.scores}
        for kind, names in present.items():
            if absent := sorted(set(getattr(self, kind)) - names):
                raise unknown(f"{kind} among these runs:", absent[0], names)
        if not chosen:
            raise UserError("No run matches these filters.")
        return chosen


class Sources(Settings):
    output_dir: Folder
    merge: Names
    only: Only
