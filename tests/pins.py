"""What tiny seeded runs give, kept in `pinned/`. If that moves, the same command trains differently.

python tests/pins.py NAME ...    refreshes pins under the same revision, where only the order of draws moved
"""

import json
import math
import re
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy as np
import torch
from support import CPU, MODELS, SUITED_DATA, config, dataset, planned, tiny
from torch.optim.optimizer import register_optimizer_step_pre_hook

from stgan_bench.config import catalogue, compose
from stgan_bench.config.overrides import typed
from stgan_bench.errors import UserError
from stgan_bench.io.digest import digest
from stgan_bench.nn.descent import weights_of
from stgan_bench.tasks.series.sampling import Sampler

FOLDER = Path(__file__).with_name("pinned")
RELATIVE, ABSOLUTE = 3e-4, 2e-5  # CPUs differ in the last bits of each operation
NAMES = [f"{model}-{task}" for model, task in MODELS]
# The simulator's last digits differ between CPUs, and it has a test of its own.
DATA = [name for name, node in catalogue.entries("data").items() if "path" not in node and name != "mujoco"]


def _settings(node):
    return {key: value for key, value in node.items() if not key.startswith("_")}


def recipes(model, task):
    """The resolved settings of each preset and of each tuned file."""
    data = next(word for word in tiny(model, task) if word.startswith("data="))
    found = {preset: [f"preset={preset}", data, f"task={task}", "~tuned"] for preset in compose.PRESETS}
    for file in sorted((catalogue.CONFIGS / "tuned").glob(f"*/{model}_*.yaml")):
        name = file.stem.removeprefix(f"{model}_")
        if name in catalogue.options("data") and task in catalogue.entry("data", name)["_tasks_"][:1]:
            found[f"{file.parent.name} on {name}"] = [f"preset={file.parent.name}", f"data={name}"]
    return {name: _settings(config(f"model={model}", *words).model) for name, words in found.items()}


def capabilities(model, task):
    """Settings that reach each further way to train."""
    if task != "series" or model in SUITED_DATA:
        return {}
    cell = ["model.cell=gru_d"] * ("cell" in catalogue.entries("model")[model])
    naming = ["model.conditioning=acgan"] * (catalogue.entry("model", model).get("conditioning") == "none")
    return {"gaps": ["data.drop=0.3", *cell], "labels": ["data.classes=2", *naming]}


def _moments(array):
    values = np.asarray(array, np.float64).ravel()
    tilt = np.linspace(0, 2, len(values))  # so that the order counts too
    return [np.abs(values).mean(), values.std(), np.abs(values * tilt).mean()] if len(values) else []


@contextmanager
def weights_of_terms():
    """The derivative of each loss by each sum or mean in it. A light term hardly shows in the gradient's length."""
    found, differentiate = [], torch.autograd.grad

    def keep(below, above):
        if above[0] is not None and not above[0].ndim and any(part is not None and part.ndim for part in below):
            found.append(abs(above[0].item()))

    def watched(loss, *others, **options):
        level = nodes = {loss.grad_fn} if isinstance(loss, torch.Tensor) and not loss.ndim else set()
        for _ in range(12):
            level = {below for node in level for below, _ in node.next_functions if below}
            nodes = nodes | level
        for node in nodes:
            node.register_hook(keep)
        return differentiate(loss, *others, **options)

    with mock.patch("torch.autograd.grad", watched):
        yield found


def trace(model, task, settings, *extra):
    short = [*tiny(model, task, iterations=2), *["model.batch_size=8"] * ("batch_size" in settings)]
    short += ["data.recipe=paper"] * ("data=sines" in short)  # the code's sines have a singular covariance
    lengths, rules = [], {}

    def measure(optimizer, *_):
        for group in optimizer.param_groups:
            decay = float(f"{group['weight_decay']:.7g}")  # as a pin stores it
            rules.setdefault(
                id(group),
                [round(float(group["lr"]), 8), group.get("eps", 0), decay, *group.get("betas", ())],
            )
            group["eps"] = 1e-3  # or Adam would make a whole step of a gradient that is only rounding
        gradients = [weight.grad for weight in weights_of(optimizer) if weight.grad is not None]
        lengths.append(torch.nn.utils.get_total_norm([gradient.double() for gradient in gradients]).item())

    with (
        tempfile.TemporaryDirectory() as folder,
        register_optimizer_step_pre_hook(measure),
        weights_of_terms() as terms,
    ):
        run = planned(folder, *(typed(f"model.{key}", value) for key, value in settings.items()), *short, *extra)
        found = {"validation": run.validate_only(), "gradients": lengths, "optimizers": [*rules.values()]}
        found["terms"] = sorted(terms)
        for row in run.folder.read_history():
            phase, _ = row.pop("phase"), row.pop("iteration")
            found.setdefault(phase, []).extend(float(loss) for loss in row.values() if loss)
    samples = run.draw("test")
    found["samples"] = [
        m for part in (samples.values() if isinstance(samples, dict) else [samples]) for m in _moments(part)
    ]
    if run.model.can.times:
        torch.manual_seed(0)
        found["at times"] = _moments(
            next(Sampler(run.model, run.data.spec, times=[0, 0.5, 3.25]).windows(8))["samples"]
        )
    return found


def of_model(name):
    model, task = name.split("-")
    settings, runs = recipes(model, task), {}
    for recipe, values in settings.items():
        if values not in [settings[done] for done in runs]:
            runs[recipe] = trace(model, task, values)
    for capability, extra in capabilities(model, task).items():
        try:
            runs[capability] = trace(model, task, settings["standard"], *extra)
        except UserError:
            runs[capability] = "refused"
    return {"revision": config(*tiny(model, task)).revision, "settings": settings, "runs": runs}


def _arrays(thing):
    if isinstance(thing, torch.Tensor | np.ndarray):
        return [digest(np.nan_to_num(np.asarray(thing, np.float64), nan=-1.0))]
    return [hashed for part in getattr(thing, "__dict__", {}).values() for hashed in _arrays(part)]


def of_data(name):
    """The split, and the very arrays that a model is given."""
    data, node = dataset(f"data={name}"), compose.settings("data", [f"data={name}"])["data"]
    runs = {"hash": data.hash, "split": data.split, "train": sorted(_arrays(data.train(CPU)))}
    return {"revision": str(node["_revision_"]), "settings": {}, "runs": runs}


def moved(pinned, now, place=""):
    """A line for each value that differs."""
    if isinstance(pinned, dict) and isinstance(now, dict):
        keys = dict.fromkeys([*pinned, *now])
        return [line for key in keys for line in moved(pinned.get(key), now.get(key), f"{place}/{key}")]
    if isinstance(pinned, list) and isinstance(now, list) and len(pinned) == len(now):
        return [line for pair in zip(pinned, now, strict=True) for line in moved(*pair, place)]
    measured = (
        place.startswith("/runs")
        and not place.endswith("optimizers")
        and isinstance(pinned, float)
        and isinstance(now, float)
    )
    same = math.isclose(pinned, now, rel_tol=RELATIVE, abs_tol=ABSOLUTE) if measured else pinned == now
    return [] if same else [f"{place}: {pinned} is now {now}"]


def take(name):
    return of_data(name) if name in DATA else of_model(name)


def read(name):
    file = FOLDER / f"{name}.json"
    return json.loads(file.read_bytes()) if file.exists() else None


def write(name, pin):
    """With seven digits, and each list on one line."""
    text = json.dumps(json.loads(json.dumps(pin), parse_float=lambda digits: float(f"{float(digits):.7g}")), indent=1)
    text = re.sub(r"\[[^\[\]{}]*\]", lambda found: json.dumps(json.loads(found[0])), text)
    (FOLDER / f"{name}.json").write_text(text + "\n")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        write(name, take(name))
