"""The imputation task."""

from pathlib import Path
from typing import Any, override

import numpy as np
from numpy.typing import NDArray

from stgan_bench.contracts import Forecast, Model, Scores, Split, Task
from stgan_bench.errors import UserError
from stgan_bench.io.arrays import is_array_file, read_array, require_finite
from stgan_bench.io.dialect import Dialect
from stgan_bench.nn.draws import judged_coverage
from stgan_bench.tasks.imputation.data import GapData
from stgan_bench.tasks.imputation.filling import fills, write_filled
from stgan_bench.tasks.imputation.gappy import FillSpec
from stgan_bench.tasks.imputation.metrics import METRICS


class Imputation(Task[GapData, Any]):
    name = "imputation"
    data_type, spec_type, request_type = GapData, FillSpec, Forecast
    metrics = METRICS
    default_samples = 1
    rank_by = "mae"
    smaller = "data.draws or data.features"

    @override
    def draw(self, model: Model, data: GapData, split: Split) -> dict[str, NDArray]:
        return fills(model, data.spec, data.shown(split, model.device), data.spec.draws)

    @override
    def real(self, data: GapData, split: Split) -> NDArray:
        return data.truth(split)[None]

    @override
    def read_samples(self, data: GapData, path: Path) -> NDArray:
        """Completions of `test.csv`, one after another."""
        if is_array_file(path):
            values = read_array(path)
        else:
            from stgan_bench.io.table import Table

            rows = (table := Table(path, Dialect(), data.spec.names)).read()
            values = np.column_stack([table.numbers(rows[table.require(name)]) for name in data.spec.names])
        if values.shape[-1:] != data.values.shape[1:] or values.size % data.values.size:
            raise UserError(
                f"{path.name} has shape {values.shape}; expected one or more completions of test.csv, each "
                f"{data.values.shape}. `stgan-bench data out=` writes that file."
            )
        require_finite(draws := values.reshape(-1, *data.values.shape)[:, data.scored["test"]], path.name)
        return draws

    @override
    def export(self, model: Model, spec: FillSpec, request: Forecast) -> None:
        from stgan_bench.sources.timelines import own

        source = request.given(own.read_like)
        write_filled(model, spec, source, request)

    @override
    def export_splits(self, data: GapData, folder: Path) -> None:
        """`test.csv` has every row. In both files, hidden values are empty."""
        from dataclasses import replace

        from stgan_bench.sources.timelines.sheet import Sheet

        sheet = Sheet.of(replace(data.source, rows=data.visible, origin=None))
        sheet.write(folder / "train.csv", [sheet.frame[data.roles < 2]])
        sheet.write(folder / "test.csv", [sheet.frame])

    @override
    def is_small(self, data: GapData) -> bool:
        return data.values.size <= 2_000_000

    @override
    def remarks(self, scores: Scores, real: Scores) -> list[str]:
        return judged_coverage(scores.get("interval_coverage"))


TASK = Imputation()
