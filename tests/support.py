"""What the tests share: tiny runs through the real config and runner, and the real command."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import torch

from stgan_bench import events
from stgan_bench.config import catalogue, compose
from stgan_bench.config.overrides import override
from stgan_bench.records.record import Record
from stgan_bench.runner.config import RunConfig, check
from stgan_bench.runner.parts import build_model, load_data, load_task
from stgan_bench.runner.run import Run
from stgan_bench.runner.scoring import Scorer, find_metric

CPU = torch.device("cpu")
COMMAND = [sys.executable, "-m", "stgan_bench"]
TINY_DATA = {
    "series": ["data=sines", "data.sequences=200", "data.window=8", "data.features=2"],
    "trajectories": ["data=toy_crowd", "data.groups=20"],
    "mobility": ["data=toy_od", "data.side=3", "data.days=40"],
    "demand": ["data=toy_grid", "data.side=3", "data.days=12", "data.minutes=240", "data.draws=4"],
    "forecast": [
        "data=toy_road",
        "data.sensors=4",
        "data.days=12",
        "data.minutes=120",
        "data.horizon=2",
        "data.draws=4",
    ],
    "imputation": ["data=toy_road", "data.sensors=3", "data.days=12", "data.minutes=60", "data.draws=2"],
    "anomalies": ["data=toy_pump", "data.steps=400"],
    "graph": ["data=toy_graph", "data.nodes=60", "data.communities=3"],
    "embedding": ["data=toy_graph", "data.nodes=60", "data.communities=3"],
    "links": ["data=toy_links", "data.size=5", "data.steps=40", "data.targets=2", "data.validation=1"],
} | dict.fromkeys(("recommendation", "linking", "activities"), ("data=toy_town", "data.users=8", "data.weeks=8"))
TINY_DAYS = ["data=toy_office", "data.days=80", "data.window=8"]
SUITED_DATA = {  # for the models that decline their task's
    "simgan": ["data=toy_beats", "data.sequences=200", "data.window=16"],
    "gridgan": TINY_DAYS,
    "occugan": TINY_DAYS,
}
NAMES = ["<script>", "=1+1", "a_b&c%", "$x$"]  # each means something to some format
MODELS = [(name, task) for name, model in catalogue.entries("model").items() for task in model["_tasks_"]]
TRAINED = [(name, task) for name, task in MODELS if "iterations" in catalogue.entries("model")[name]]


def skip_unless(condition, reason):
    """CI sets STGAN_NO_SKIPS, so that missing data or a missing browser cannot hide a test."""
    if not condition:
        (pytest.fail if os.environ.get("STGAN_NO_SKIPS") else pytest.skip)(reason)


def tiny(model, task="series", iterations=6):
    """Overrides for a few iterations of a model, on little data."""
    settings = catalogue.entries("model")[model]
    short = [f"model.{key}={iterations}" for key in settings if key.endswith("iterations")]
    often = [f"model.{key}=2" for key in settings if key.endswith("_every")]
    few = [f"model.{key}=500" for key in settings if key.endswith("walks")] + ["model.levels=20"] * (
        "levels" in settings
    )
    return [
        f"model={model}",
        "preset=quick",
        f"task={task}",
        *SUITED_DATA.get(model, TINY_DATA[task]),
        *short,
        *often,
        *few,
    ]


def several(model, task):
    """How many samples to export. A model with one answer refuses more."""
    draws = task == "imputation" and model in ("gaussian", "flow", "diffusion_ts")
    return 4 if draws or task not in ("imputation", "anomalies", "embedding") else None


def config(*overrides, **fields):
    return check(RunConfig, compose.run_values(["device=cpu", "wandb.mode=disabled", *overrides]) | fields)


def planned(folder, *overrides):
    return Run(config(*overrides, output_dir=folder))


@cache
def dataset(*overrides):
    return load_data(compose.settings("data", overrides)["data"])


def own(folder, content, *settings, name="a.csv", kind="series"):
    """A user's file as a data set. The content is a table or text, or None if the file is there."""
    if content is not None:
        (folder / name).write_text(content if isinstance(content, str) else content.to_csv(index=False), "utf-8")
    return dataset.__wrapped__(*map(override, [f"data=custom_{kind}", f"data.path={folder / name}", *settings]))


def prepared(*overrides, seed=0):
    """A model ready to train, its training data, and the data set."""
    settings = config(*overrides)
    data = load_data(settings.data)
    torch.manual_seed(seed)
    model, train = build_model(settings.model, load_task(settings.data), data.spec), data.train(CPU)
    model.prepare(train)
    return model, train, data


def cli(*words, cwd, env=None, **options):
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": ""} | (env or {})
    command = [*COMMAND, *map(str, words)]
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", **options)


def weights(run):
    return run.folder.weights.read_bytes()


class Heard(events.Listener):
    """Keeps the notes, and calls `on_progress(label, done)`."""

    def __init__(self, on_progress=lambda label, done: None):
        self.notes, self.on_progress = [], on_progress

    def note(self, text):
        self.notes.append(text)

    def progress(self, label, done, total, values):
        self.on_progress(label, done)


def interrupt_at(step):
    """A listener that presses Ctrl-C at the given iteration, counted over all phases."""
    steps = iter(range(1, 10**9))
    return Heard(lambda label, done: next(steps) == step and signal.raise_signal(signal.SIGINT))


def count(network):
    return sum(weight.numel() for weight in network.parameters())


def changed_by_each_update(*overrides):
    """For each phase, and each of its updates in turn, the networks whose weights moved."""
    model, train, _ = prepared(*overrides)

    def changed(update):
        before = {name: weight.clone() for name, weight in model.named_parameters()}
        update.step(update.draw())
        moved = [name for name, weight in model.named_parameters() if not weight.equal(before[name])]
        return " ".join(sorted({name.partition(".")[0] for name in moved}))

    return {phase.name: [changed(update) for update in phase.updates] for phase in model.phases(train)}


def scored(task, data, samples, names, split="test"):
    scorer = Scorer(task, data, [], CPU)
    return [score for _, score in scorer.score([find_metric(task, name) for name in names], samples, split)]


@contextmanager
def serving(files, cut_short=(), asked=None, busy=0):
    """A server on the loopback address. Yields its URL. It lists each path in `asked`, and is `busy` at first."""
    asked = [] if asked is None else asked

    class Files(BaseHTTPRequestHandler):
        def do_GET(self):
            content = files.get(self.path, b"")
            asked.append(self.path)
            self.send_response(503 if len(asked) <= busy else 200 if self.path in files else 404)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content[:1000] if self.path in cut_short else content)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Files) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def wait_for(condition, process):
    while not (found := condition()):
        assert process.poll() is None
        time.sleep(0.02)
    return found


def read_back(folder, *words):
    """What W&B logged last in this folder."""
    run = max(folder.glob("wandb/offline-run-*"))
    command = [sys.executable, "-m", "wandb", "leet", *words, str(run)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def runs(model, scores, version=1, better="lower", **fields):
    """A record for each score, with seeds from 0. `None` is a failed seed."""
    shared = {
        "task": "series",
        "data": "stocks",
        "preset": "standard",
        "config_id": " ".join(fields.get("variant", [])),
        "rank_by": "distance",
    }
    shared |= {
        "data_hash": "h",
        "values_hash": fields.get("data_hash", "h"),
        "revision": "1.1",
        "used": fields.get("started", "2027-01-01"),
        "split": {"test": 1},
        "code": "a",
        "started": "2027-01-01",
        "real": {"distance": 1},
    }
    shared |= {
        "metrics": {"distance": {"version": version, "better": better, "reading": "How far."}},
        "seconds": {"train": 10.0},
    }
    outcomes = [{"status": "failed"} if s is None else {"status": "done", "scores": {"distance": s}} for s in scores]
    return [
        Record(**{"model": model, "seed": seed} | shared | outcome | fields) for seed, outcome in enumerate(outcomes)
    ]
