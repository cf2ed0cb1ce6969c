"""From overrides to a run's config, through Hydra; and Hydra's errors as single lines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from hydra import compose, initialize_config_dir
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.core.utils import JobRuntime
from hydra.errors import HydraException, OverrideParseException
from hydra.version import VersionBase
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from stgan_bench.config import catalogue
from stgan_bench.config.overrides import search_path, typed
from stgan_bench.errors import UserError, unknown

PRESETS = ("quick", "standard", "paper")
type Values = dict[str, Any]


class Misfit(UserError):
    """A model and a data set that do not go together."""


def _by_preset(*values: Any, _root_: DictConfig) -> Any:
    """`${preset:a, b, c}` is a at `quick`, b at `standard` and c at `paper`."""
    if len(values) != len(PRESETS):
        raise UserError(f"${{preset:...}} takes one value for each of {', '.join(PRESETS)}")
    value = values[PRESETS.index(_root_.preset)]
    return OmegaConf.create(value) if isinstance(value, list) else value


OmegaConf.register_new_resolver("preset", _by_preset, replace=True)


def _composed(root: str, overrides: Sequence[str] = ()) -> DictConfig:
    """By a Hydra of our own. The program that called us may have one too, which stays as it was."""
    shared, store = GlobalHydra.instance(), ConfigStore.instance()
    singletons: list[Any] = [shared, store, VersionBase.instance(), JobRuntime.instance()]
    states = [vars(singleton).copy() for singleton in singletons]
    JobRuntime.instance().conf = OmegaConf.create()
    store.repo = {name: node for name, node in store.repo.items() if name == "hydra" or name.startswith("_dummy")}
    shared.clear()
    try:
        with initialize_config_dir(str(catalogue.CONFIGS), version_base="1.3"):
            return compose(root, [*overrides, *search_path()], return_hydra_config=True)
    finally:
        for singleton, state in zip(singletons, states, strict=True):
            vars(type(singleton)()).update(state)  # each class has one instance


def settings(root: str, overrides: Sequence[str]) -> Values:
    """A command's resolved config. The chosen model, data set and suite carry their names, as `_name_`."""
    with explained(root, overrides):
        config = _composed(root, overrides)
        choices = config.hydra.runtime.choices
        values: Any = OmegaConf.to_container(
            OmegaConf.masked_copy(config, [str(key) for key in config if key != "hydra"]), resolve=True
        )
    for group in ("model", "data", "metrics"):
        if isinstance(values.get(group), dict):
            values[group]["_name_"] = choices.get(group)
    if path := values.get("data", {}).get("path"):  # so that the run can be scored again from anywhere
        values["data"]["path"] = str(Path(path).expanduser().absolute())
    return values


def flat(values: Mapping[str, Any], prefix: str = "") -> Values:
    pairs: Values = {}
    for key, value in values.items():
        if not key.startswith("_") or key == "_target_":
            pairs |= flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return pairs


def _defaults(root: str, *choices: str) -> Values:
    return _defaults_as_of(catalogue.last_edit(), root, choices)


@lru_cache(maxsize=256)
def _defaults_as_of(edit: object, root: str, choices: Sequence[str]) -> Values:
    return flat(settings(root, choices))


def _differences(values: Values, defaults: Values) -> list[str]:
    """The overrides by which the model's and the data's settings differ from their defaults.

    They are published, so a file goes by its name alone.
    """
    given = flat({group: values[group] for group in ("data", "model")})
    if given.get("data.path"):
        given["data.path"] = Path(given["data.path"]).name
    return [
        typed(key if key in defaults else f"+{key}", value)
        for key, value in sorted(given.items())
        if key not in defaults or defaults[key] != value
    ]


def scoring(metrics: Values, task: str) -> Values:
    """The fields of a `RunConfig` that say what to score."""
    return {"suite": list(map(str, metrics.get("only") or [metrics["_name_"]])), "metrics": _names(metrics, task)}


def _names(metrics: Values, task: str) -> list[str]:
    """The names of the metrics to score. A suite's name in a list stands for its metrics."""
    suites, names = catalogue.entries("metrics"), []
    for name in map(str, metrics.get("only") or metrics.get(task, [])):
        names += _names(suites[name], task) if name in suites and suites[name] != metrics else [name]
    return names


def run_values(overrides: Sequence[str], root: str = "train") -> Values:
    """The fields of a `RunConfig`. A model that does not fit the data is refused here, before torch loads."""
    values = settings(root, overrides)
    model, data = values["model"], values["data"]
    for group, key in (("model", "_tasks_"), ("data", "_task_")):
        if key not in values[group]:
            raise UserError(f"{group}/{values[group]['_name_']}.yaml does not say which task it serves: add {key}.")
    if data["_task_"] not in model["_tasks_"]:
        raise Misfit(
            f"{model['_name_']} does not fit {data['_name_']}, which is {data['_task_']} data. "
            f"These do: {', '.join(catalogue.models_for(data['_task_']))}."
        )
    defaults = _defaults("train", f"model={model['_name_']}", f"data={data['_name_']}", f"preset={values['preset']}")
    own = {"variant": _differences(values, defaults), "config_dirs": catalogue.user_dirs()}
    return values | own | scoring(values["metrics"], data["_task_"])


def external_values(values: Values, name: str) -> Values:
    """The fields of a `RunConfig` for samples made elsewhere, from `eval`'s settings."""
    data, unused = values["data"], settings("train", [])
    values = values | {"model": {"_name_": name}, "preset": "external"}
    return values | {
        "variant": _differences(values, _defaults("eval", f"data={data['_name_']}")),
        **scoring(values["metrics"], data["_task_"]),
        "trainer": unused["trainer"],
        "sweep": unused["sweep"],
    }


@contextmanager
def explained(root: str, overrides: Sequence[str]) -> Iterator[None]:
    try:
        yield
    except OverrideParseException as error:
        raise UserError(f"Cannot read '{error.override}'. Put quotes inside quotes: \"key='a value'\"") from error
    except (HydraException, OmegaConfBaseException) as error:
        message = str(error).strip()
        if mistyped := re.match(r"Could not override '([^']+)'", message):
            raise _unknown_key(mistyped[1], root, overrides) from error
        if several := re.match(r"Ambiguous value for argument '(.+)'", message):
            raise UserError(f"{several[1]} names several values. Add -m to sweep over them.") from error
        raise UserError(" ".join(message.splitlines()[:1])) from error


def _unknown_key(key: str, root: str, overrides: Sequence[str]) -> UserError:
    choices = {}
    for setting in overrides:
        group, _, names = setting.partition("=")
        if group in catalogue.GROUPS and group != key and (name := names.split(",")[0]) in catalogue.options(group):
            choices[group] = name
    groups = [group for group in catalogue.GROUPS if group in _composed(root).hydra.runtime.choices]
    config: Any = OmegaConf.to_container(_composed(root, [f"{g}={n}" for g, n in choices.items() if g in groups]))
    del config["hydra"]
    valid = [name for name in (*flat(config), *groups) if not name.endswith("_")]
    same_ending = [name for name in valid if name.rpartition(".")[2] == key.rpartition(".")[2]]
    siblings = [name for name in valid if name.rpartition(".")[0] == key.rpartition(".")[0]]
    if same_ending:
        return UserError(f"Unknown setting '{key}'. Did you mean {' or '.join(same_ending)}?")
    return unknown("setting", key, siblings or valid)
