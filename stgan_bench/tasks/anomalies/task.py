"""The anomalies task."""

from dataclasses import replace
from pathlib import Path
from typing import override

import numpy as np
from numpy.typing import NDArray

from stgan_bench.contracts import SPLITS, Model, Scores, Split, Task
from stgan_bench.errors import UserError
from stgan_bench.io.arrays import is_array_file, read_array, require_finite
from stgan_bench.io.dialect import Dialect
from stgan_bench.tasks.anomalies.alarms import Alarms, shares, write_alarms
from stgan_bench.tasks.anomalies.data import FaultData, WatchSpec
from stgan_bench.tasks.anomalies.metrics import METRICS


class Anomalies(Task[FaultData, NDArray]):
    name = "anomalies"
    data_type, spec_type, request_type = FaultData, WatchSpec, Alarms
    metrics = METRICS
    default_samples = 1
    rank_by = "ap"
    smaller = "data.features"

    @override
    def draw(self, model: Model, data: FaultData, split: Split) -> NDArray:
        return shares(model, data.watched(split, model.device)).sum(1)

    @override
    def real(self, data: FaultData, split: Split) -> NDArray:
        return 2 * np.nan_to_num(data.truth(split))

    @override
    def read_samples(self, data: FaultData, path: Path) -> NDArray:
        """A `score` for each row of `test.csv`, already divided by its threshold."""
        if is_array_file(path):
            scores = read_array(path)
        else:
            from stgan_bench.io.table import Table

            rows = (table := Table(path, Dialect(), ["score"])).read()
            scores = table.numbers(rows[table.require("score") if len(table.columns) > 1 else table.columns[0]])
        if scores.shape != (data.split["test"],):
            raise UserError(
                f"{path.name} has shape {scores.shape}; expected a score for each of the {data.split['test']:,} rows "
                "of test.csv, which `stgan-bench data out=` writes."
            )
        require_finite(scores, path.name)
        return scores

    @override
    def export(self, model: Model, spec: WatchSpec, request: Alarms) -> None:
        from stgan_bench.sources.timelines import own

        source = request.given(own.read_like)
        write_alarms(model, spec, source, request)

    @override
    def export_splits(self, data: FaultData, folder: Path) -> None:
        """Only the validation rows have labels: those of their planted faults."""
        from stgan_bench.sources.timelines.sheet import Sheet

        sheet = Sheet.of(replace(data.source, rows=data.planted, names=data.spec.names, origin=None))
        for split in SPLITS:
            labels = {sheet.unused("anomaly"): data.truth(split).astype(int)} if split == "validation" else {}
            sheet.write(folder / f"{split}.csv", [sheet.frame[data.rows_of(split)].assign(**labels)])

    @override
    def remarks(self, scores: Scores, real: Scores) -> list[str]:
        if "missed_alarm_rate" in scores and "false_alarm_rate" in scores:
            found, false = 100 - scores["missed_alarm_rate"], scores["false_alarm_rate"]
            return [f"It raises an alarm on {found:.0f}% of the faulty rows, and on {false:.1f}% of the normal ones."]
        return (
            [f"It raises an alarm on {scores['alarm_rate']:.1f}% of the test rows."] if "alarm_rate" in scores else []
        )


TASK = Anomalies()
