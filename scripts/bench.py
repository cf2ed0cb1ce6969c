"""Times the benchmark on one thread. Run it on a quiet machine.

    python scripts/bench.py [peers] [models] [metrics] [loaders] [readers] [commands] [large] [--device cuda]

A yardstick (y) is one forward and backward pass of nn.GRU(24, 24, 3) on a (24, 128, 24) input, on one CPU thread.
Each case runs in a process of its own, so that its peak memory is its own.
"""

import argparse
import math
import multiprocessing
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch.utils.flop_counter import FlopCounterMode

from stgan_bench.config import catalogue, compose
from stgan_bench.contracts import Phase, Trial
from stgan_bench.errors import UserError
from stgan_bench.nn.cuda_graph import WARM_UP, Replayed
from stgan_bench.runner import machine, memory
from stgan_bench.runner.parts import build_model, load_data, load_task

Timings = Iterator[tuple[str, float]]  # what was timed, and its seconds
PEERS = [  # one iteration at the settings of the fastest other implementation
    "model=timegan data=stocks preset=paper",
    "model=gtgan data=energy preset=paper",
    "model=socialgan data=zara1 preset=paper",
    "model=socialgan data=zara1 preset=paper model.discriminator=local",
    "model=mogan data=bike_nyc preset=paper",
    "model=netgan data=cora_ml preset=paper",
    "model=gcngan data=mesh1 model.hidden=1024 model.critic=[512,256,64] model.batch_size=1",
]
SIZES = {  # for each task, a usual input and one that nothing was tuned to
    "series": ["data=energy", "data=sines data.window=96 data.features=3 data.sequences=2000"],
    "trajectories": ["data=zara1", "data=toy_crowd data.groups=2000 data.predicted=30"],
    "mobility": ["data=bike_nyc", "data=toy_od data.side=11"],
    "demand": ["data=grid_taxi_nyc", "data=toy_grid data.side=20 data.horizon=3 data.days=28"],
    "forecast": ["data=los_loop", "data=toy_road data.sensors=600 data.days=14"],
    "imputation": ["data=aqi36", "data=toy_road data.sensors=100 data.days=14"],
    "anomalies": ["data=skab", "data=toy_pump data.steps=200000"],
    "embedding": ["data=cora_ml", "data=toy_graph data.nodes=10000 data.communities=100"],
    "graph": ["data=cora_ml", "data=toy_graph data.nodes=10000 data.communities=100"],
    "links": ["data=ucsb", "data=toy_links data.size=100"],
} | dict.fromkeys(
    catalogue.entry("data", "toy_town")["_tasks_"], ("data=foursquare_nyc", "data=toy_town data.users=2000")
)
SUITED = {  # for the models that decline their task's
    "simgan": ["data=mitbih", "data=toy_beats data.window=500 data.sequences=20000"],
    "gridgan": ["data=ausgrid", "data=toy_office data.window=288 data.days=5000"],
    "occugan": ["data=robod", "data=toy_office data.window=288 data.days=5000"],
}
SIMPLEST = {
    "series": "shuffle",
    "trajectories": "constant_velocity_sampled",
    "mobility": "gravity",
    "graph": "dcsbm",
    "anomalies": "zscore",
    "embedding": "spectral",
    "recommendation": "markov",
    "linking": "shared_places",
    "activities": "markov",
}


def once(work: Callable[[], Any]) -> float:
    started = time.perf_counter()
    work()
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return time.perf_counter() - started


def median(work: Callable[[], Any], seconds: float = 1.5) -> float:
    times = [once(work)]
    while len(times) < 4 or sum(times) < seconds:
        times.append(once(work))
    return statistics.median(times[1:])


def yardstick() -> float:
    gru, x = torch.nn.GRU(24, 24, 3), torch.randn(24, 128, 24)
    return median(lambda: gru(x)[0].sum().backward(), 0.4)


def prepared(settings: str, device: torch.device) -> tuple[Any, Any, Any, Any]:
    values = compose.run_values(settings.split())
    data = load_data(values["data"])
    model, train = build_model(values["model"], load_task(values["data"]), data.spec).to(device), data.train(device)
    model.prepare(train)
    return model, train, data, load_task(values["data"])


def iteration(phase: Phase, graphs: bool = False) -> float:
    """The mean over one cycle of the phase's schedule."""
    steps = [Replayed(update.step, phase.optimizers) if graphs else update.step for update in phase.updates]
    cycle = math.lcm(*(update.every for update in phase.updates))

    def run() -> None:
        for update, step in zip(phase.updates, steps, strict=True):
            for _ in range(update.times * cycle // update.every):
                step(update.draw())

    for _ in range(20 * WARM_UP * graphs):  # until every shape of batch has its graph
        run()
    return median(run) / cycle


def last_phase(settings: str, device: torch.device) -> Timings:
    model, train, *_ = prepared(settings, device)
    phase = model.phases(train)[-1]
    yield f"{phase.name} iteration", iteration(phase)
    if device.type == "cuda":
        yield f"{phase.name} iteration, CUDA graphs", iteration(phase, graphs=True)


def whole_model(settings: str, device: torch.device) -> Timings:
    model, train, data, task = prepared(settings, device)
    square = torch.randn(1024, 1024, device=device)
    rate = 2 * 1024**3 / median(lambda: square @ square, 0.2)
    for phase in model.phases(train):
        seconds = iteration(phase)
        with FlopCounterMode(display=False) as counter, torch.backends.mkldnn.flags(enabled=False, allow_tf32=None):
            operations = 0.0
            for update in phase.updates:
                before = counter.get_total_flops()
                update.step(update.draw())
                operations += (counter.get_total_flops() - before) * update.times / update.every
        yield f"{phase.name} iteration, at {operations / seconds / rate:.0%} of the matrix-product rate", seconds
    with torch.no_grad():
        model.eval().finish(train)
        yield "sampling for validation", once(lambda: task.draw(model, data, "validation"))


def every_metric(settings: str, device: torch.device) -> Timings:
    model, _, data, task = prepared(settings, device)
    trial = Trial.of(data, task.draw(model, data, "test"), "test", device)
    for compute in dict.fromkeys(metric.compute for metric in task.metrics):
        yield next(m.name for m in task.metrics if m.compute is compute), once(lambda: compute(trial))  # noqa: B023


def loading(settings: str, device: torch.device) -> Timings:
    node = compose.settings("data", settings.split())["data"]
    yield "loading, with its imports", once(lambda: load_data(node))
    yield "loading again", once(lambda: load_data(node))


def own_table(kind: str, rows: int) -> pd.DataFrame:
    random, index = np.random.default_rng(0), np.arange(rows)
    times = pd.Timestamp("2020-01-01") + pd.to_timedelta(
        index * (10 if kind == "series" else 60 * 1440 / rows), "min"
    ).round("s")
    ends = dict(
        zip(("source", "target"), random.integers(rows // 10 if kind == "graph" else 100, size=(2, rows)), strict=True)
    )
    places = dict(
        zip(("start_lat", "start_lng", "end_lat", "end_lng"), 40 + random.random((4, rows)).round(5) / 20, strict=True)
    )
    match kind:
        case "series":
            return pd.DataFrame(
                {"time": times} | {f"x{n}": random.normal(size=rows).cumsum().round(3) for n in range(10)}
            )
        case "trajectories":
            return pd.DataFrame(
                {"frame": index % 40 + index // 40 * 6, "id": index // 40, "x": index % 40 / 2, "y": index // 40 % 9}
            )
        case "checkins":
            return pd.DataFrame(
                {"user": ends["source"], "time": times, "place": random.integers(rows // 10, size=rows)}
            )
        case "graph" | "links":
            return pd.DataFrame(ends | {"time": times})
    return pd.DataFrame({"started_at": times, "ended_at": times} | places)


def reading(kind: str, device: torch.device) -> Timings:
    """A user's CSV file of the usual size, and one of ten times that."""
    with tempfile.TemporaryDirectory() as folder:
        node = compose.settings("data", [f"data=custom_{kind}", f"data.path={folder}/a.csv"])["data"]
        for rows in (20_000, 200_000):
            own_table(kind, rows).to_csv(node["path"], index=False)
            yield f"{rows:,} rows", median(lambda: load_data(node), 0)


def command(words: str, device: torch.device) -> Timings:
    with tempfile.TemporaryDirectory() as folder:
        run = [sys.executable, "-m", "stgan_bench", *words.split()]
        yield "whole command", median(lambda: subprocess.run(run, cwd=folder, capture_output=True, check=True), 0)


def large_table(shape: str, device: torch.device) -> Timings:
    """A CSV file of rows × features × window, from loading to the quick scores."""
    from stgan_bench.io.export import write_table

    rows, features, window = map(int, shape.split("×"))
    walks = np.random.default_rng(0).normal(size=(features, rows)).cumsum(1).round(3)
    with tempfile.TemporaryDirectory() as folder:
        write_table(Path(folder, "a.csv"), [{f"x{index}": walk for index, walk in enumerate(walks)}])
        settings, made = f"model=rcgan data=custom_series data.path={folder}/a.csv data.window={window}", []
        yield "reading and scaling", once(lambda: made.extend(prepared(settings, device)))
    model, train, data, task = made
    yield "rcgan iteration", iteration(model.phases(train)[0])
    yield "sampling", once(lambda: made.append(Trial.of(data, task.draw(model, data, "test"), "test", device)))
    quick = {metric.compute for metric in task.metrics if metric.name in ("distance", "coverage", "copy_rate")}
    yield "quick scores", once(lambda: [compute(made[-1]) for compute in quick])


def measure(work: Callable[[str, torch.device], Timings], case: str, device_name: str) -> None:
    device = machine.pick_device(device_name)
    with machine.computing(device, 1):
        unit = yardstick()
        try:
            for label, seconds in work(case, device):
                figures = f"{1000 * seconds:,.1f} | {seconds / unit:,.1f} | {memory.peak_mb():,}"
                print(f"| {case} | {label} | {figures} |", flush=True)
        except UserError as error:
            print(f"| {case} | {error} | | | |", flush=True)


def sections() -> dict[str, tuple[Callable[[str, torch.device], Timings], list[str]]]:
    models = [
        f"model={name} task={task} {size}"
        for task, sizes in SIZES.items()
        for name in catalogue.models_for(task)
        for size in SUITED.get(name, sizes)
    ]
    scored = [
        f"model={SIMPLEST.get(task, 'last_value')} task={task} {size}"
        for task, sizes in SIZES.items()
        for size in sizes
    ]
    scored += [f"model=shuffle data={name}" for name in ("bonn_eeg", "mitbih", "ausgrid", "robod")]
    own = [name.removeprefix("custom_") for name in catalogue.options("data") if name.startswith("custom_")]
    return {
        "peers": (last_phase, PEERS),
        "models": (whole_model, models),
        "metrics": (every_metric, scored),
        "loaders": (
            loading,
            [f"data={name}" for name, node in catalogue.entries("data").items() if "path" not in node],
        ),
        "readers": (reading, own),
        "commands": (
            command,
            ["--help", "train --help", "list", "data data=goog", "train model=copula data=goog preset=quick"],
        ),
        "large": (large_table, ["19735×28×24", "197350×28×24", "19735×300×24", "19735×28×256"]),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", default=list(sections()))
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--only", default="", help="run the cases that contain this text")
    options = parser.parse_args()
    print("| Case | What | ms | y | Peak MB |\n|---|---|--:|--:|--:|", flush=True)
    for work, cases in map(sections().__getitem__, options.sections):
        for case in (case for case in cases if options.only in case):
            process = multiprocessing.get_context("spawn").Process(target=measure, args=(work, case, options.device))
            process.start()
            process.join()
