"""Shows what the regression gate lets through and what it stops: the table in docs/leaderboards.md.

    python scripts/gate_check.py

Each of the gate's jobs is trained with its generator's updates turned off, and with its generator's loss negated.
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from unittest import mock

import torch

from stgan_bench.config import catalogue, compose
from stgan_bench.errors import Diverged
from stgan_bench.leaderboard.regression import compare
from stgan_bench.leaderboard.rows import rows_of
from stgan_bench.leaderboard.store import read_records
from stgan_bench.nn.descent import descend, weights_of
from stgan_bench.runner.config import RunConfig, check
from stgan_bench.runner.run import Run
from stgan_bench.tasks.series.models.gan import SeriesGAN

STORED = Path(__file__).parent.parent / "outputs" / "leaderboards" / "regression"


def sabotaged(model: str, data: str, fault: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        values = compose.run_values(["experiment=regression", f"model={model}", f"data={data}"])
        run = Run(check(RunConfig, values | {"output_dir": folder}))
        generator = {id(weight) for weight in run.model.generator.parameters()}

        module = type(run.model).__module__
        module = module if hasattr(sys.modules[module], "descend") else SeriesGAN.__module__

        def faulty(optimizer: torch.optim.Optimizer, loss: torch.Tensor, **options: object) -> None:
            if not any(id(weight) in generator for weight in weights_of(optimizer)):
                descend(optimizer, loss, **options)
            elif fault == "negated":
                descend(optimizer, -loss, **options)

        with mock.patch.object(sys.modules[module], "descend", faulty), suppress(Diverged):  # noqa: SIM117
            with mock.patch("stgan_bench.runner.scored.write_report"):
                run.execute()
        stored = [record for record in read_records(STORED) if record.model == model]
        [change] = compare(rows_of(stored), rows_of([run.folder.read_record()]))
    return f"{change.verdict} ({change.cells()[6]})"


if __name__ == "__main__":
    print("| Model | Updates off | Loss negated |\n|---|---|---|")
    for grid in catalogue.entries("experiment")["regression"]["hydra"]["sweeper"]["grids"]:
        for name in grid["model"].split(","):
            verdicts = (sabotaged(name, grid["data"], fault) for fault in ("off", "negated"))
            print(f"| `{name}` |", " | ".join(verdicts), "|", flush=True)
