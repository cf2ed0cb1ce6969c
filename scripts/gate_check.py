"""Shows what the regression gate lets through and what it stops: the table in docs/leaderboards.md.

    python scripts/gate_check.py

Each of the gate's jobs is trained with its generator's updates turned off, and with its generator's loss negated.
"""

import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path
from unittest import mock

import torch

from stgan_bench.config import catalogue, compose
from stgan_bench.errors import Diverged
from stgan_bench.leaderboard.regression import Change, compare
from stgan_bench.leaderboard.rows import rows_of
from stgan_bench.leaderboard.store import read_records
from stgan_bench.nn.descent import descend, weights_of
from stgan_bench.runner.config import RunConfig, check
from stgan_bench.runner.run import Run

STORED = Path(__file__).parent.parent / "outputs" / "leaderboards" / "regression"


def sabotaged(model: str, data: str, fault: str) -> Change:
    with tempfile.TemporaryDirectory() as folder:
        values = compose.run_values(["experiment=regression", f"model={model}", f"data={data}"])
        run = Run(check(RunConfig, values | {"output_dir": folder}))
        generator = {id(weight) for weight in run.model.generator.parameters()}

        def faulty(optimizer: torch.optim.Optimizer, loss: torch.Tensor, **options: object) -> None:
            if not any(id(weight) in generator for weight in weights_of(optimizer)):
                descend(optimizer, loss, **options)
            elif fault == "negated":
                descend(optimizer, -loss, **options)

        with ExitStack() as patches, suppress(Diverged):
            for name, module in list(sys.modules.items()):
                if name.startswith("stgan_bench.") and vars(module).get("descend") is descend:
                    patches.enter_context(mock.patch.object(module, "descend", faulty))
            patches.enter_context(mock.patch("stgan_bench.runner.scored.write_report"))
            patches.enter_context(mock.patch("stgan_bench.runner.scored.baseline_scores", return_value={}))
            run.execute()
        stored = [record for record in read_records(STORED) if record.model == model]
        [change] = compare(rows_of(stored), rows_of([run.folder.read_record()]))
    return change


if __name__ == "__main__":
    print("| Model | Rank score | Stored | Tolerance | Updates off | Loss negated |\n|---|---|--:|--:|--:|--:|")
    for grid in catalogue.entries("experiment")["regression"]["hydra"]["sweeper"]["grids"]:
        for name in grid["model"].split(","):
            off, negated = (sabotaged(name, grid["data"], fault) for fault in ("off", "negated"))
            *_, rank_by, _, stored, _, _, tolerance = off.cells()
            broken = (f"{change.cells()[6]} ({change.verdict})" for change in (off, negated))
            print("|", " | ".join([f"`{name}`", f"`{rank_by}`", stored, tolerance, *broken]), "|", flush=True)
