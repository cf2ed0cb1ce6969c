"""Which weights a finished training kept, from its history and its model's monitors."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from stgan_bench import events
from stgan_bench.errors import UserError
from stgan_bench.records.record import Record
from stgan_bench.runner import machine
from stgan_bench.runner.config import Node
from stgan_bench.runner.parts import build_model
from stgan_bench.runner.scoring import Scorer, find_metric


def note_kept(record: Record, history: Sequence[Mapping[str, str]], node: Node, scorer: Scorer) -> None:
    data, device = scorer.data, scorer.device
    with suppress(UserError), machine.seeded(0, "weights", device), events.listening(events.Listener()):
        model, train = build_model(node, data.spec).to(device), data.train(device)
        model.prepare(train)
        for phase in model.phases(train) if not scorer.task.rounds(model, data, train) else []:
            if phase.monitor and phase.monitor.keep == "best":
                column = phase.monitor.metric or "validation"
                sign = 1 if find_metric(scorer.task, phase.monitor.metric or record.rank_by).better == "lower" else -1
                rows = [row for row in history if row["phase"] == phase.name and row.get(column)]
                if checks := [(sign * float(row[column]), int(row["iteration"])) for row in rows]:
                    record.phases[phase.name].kept = min(checks)[1]
