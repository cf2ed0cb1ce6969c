"""From overrides to a run's config, through Hydra; and Hydra's errors as single lines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml
from hydra import compose, initialize_config_dir
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.core.utils import JobRuntime
from hydra.errors import HydraException, OverrideParseException
from hydra.version import VersionBase
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from stgan_bench.config import catalogue, tasks
from stgan_bench.config.overrides import choices_and_values, literal, search_path, typed
from stgan_bench.errors import UserError, unknown
from stgan_bench.records import OWN_FILES

PRESETS = ("quick", "standard", "paper")
type Values = dict[str, Any]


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


def _choices(root: str, overrides: Sequence[str]) -> Values:
    """The option of each config group. An experiment may choose some too."""
    groups = tuple(setting for setting in overrides if setting.partition("=")[0].lstrip("+~") in catalogue.GROUPS)
    return _choices_as_of(catalogue.last_edit(), root, groups)


@lru_cache(maxsize=256)
def _choices_as_of(edit: object, root: str, groups: Sequence[str]) -> Values:
    return dict(_composed(root, groups).hydra.runtime.choices)


def with_task(root: str, overrides: Sequence[str], lenient: bool = False) -> list[str]:
    """The task is resolved before composing, since its file supplies `data.*` keys.

    `lenient` takes the data's own where the model does not fit, so that `--help` works whatever was typed.
    """
    choices = _choices(root, overrides)
    if not (data := choices.get("data")):
        return list(overrides)
    named = choices.get("experiment") or any(setting.startswith("model=") for setting in overrides)
    if "model" in choices and not named and (suited := catalogue.entry("data", data).get("_models_")):
        model = suited.get(choices["task"]) or next(iter(suited.values()))
        return with_task(root, [f"model={model}", *overrides], lenient)
    try:
        task = tasks.resolve(choices.get("model"), data, choices["task"])
    except tasks.Misfit:
        if not lenient:
            raise
        task = tasks.resolve(None, data)
    chosen = [f"task={task}"]
    if "tuned" in choices and task != tasks.resolve(None, data) and not any(re.match("~?tuned", s) for s in overrides):
        chosen.append(f"tuned={choices['preset']}/{choices['model']}_{data}_{task}")
    return [*(setting for setting in overrides if not setting.startswith("task=")), *chosen]


def settings(root: str, overrides: Sequence[str], given: Mapping[str, Any] | None = None) -> Values:
    """A command's resolved config. The chosen model, data set and suite carry their names, as `_name_`.

    `given` are settings from Python, by their dotted keys.
    """
    choices, plain = choices_and_values(given or {})
    overrides = [*overrides, *choices]
    with explained(root, overrides):
        config = _composed(root, with_task(root, overrides))
        for key, value in plain.items():
            _set(config, key, value, root, overrides)
        chosen = config.hydra.runtime.choices
        values: Any = OmegaConf.to_container(
            OmegaConf.masked_copy(config, [str(key) for key in config if key != "hydra"]), resolve=True
        )
    for group in ("model", "data", "metrics"):
        if isinstance(values.get(group), dict):
            values[group]["_name_"] = chosen.get(group)
    data = values.get("data", {})
    for key in filter(data.get, OWN_FILES):  # so that the run can be scored again from anywhere
        data[key] = str(Path(data[key]).expanduser().absolute())
    if chosen.get("data"):
        _drop_other_tasks_keys(data, [*overrides, *plain])
        data |= baselines(data["_task_"])
        data |= {"_donor_": _donor(str(data["source"]))} if data.get("source") else {}
    for key in values.get("model", {}).get("_unused_", []):  # by the class that serves this task
        if f"model.{key}" in [*plain, *(setting.partition("=")[0] for setting in overrides)]:
            raise UserError(f"model.{key} does not apply to the {data['_task_']} task.")
        del values["model"][key]
    return values


def _donor(name: str) -> Values:
    if name not in (public := [key for key, entry in catalogue.entries("data").items() if "path" not in entry]):
        raise unknown("data.source", name, public)
    return settings("data", [f"data={name}"])["data"]


def _set(config: DictConfig, key: str, value: Any, root: str, overrides: Sequence[str]) -> None:
    """A key of a model is checked against its constructor instead, which may have more than its YAML file."""
    name, absent = key.lstrip("+"), object()
    if name == key and not key.startswith("model.") and OmegaConf.select(config, name, default=absent) is absent:
        raise _unknown_key(name, root, overrides)
    OmegaConf.update(config, name, literal(value), merge=False, force_add=True)


def model_at(name: str, task: str, preset: str) -> Values:
    """A model's settings at a preset, without any tuned values."""
    entry = {key: value for key, value in catalogue.entry("model", name).items() if key != "defaults"}
    # By way of text, since Hydra's parser reads 1e-3 as a number and the catalogue's does not.
    text = yaml.safe_dump({"preset": preset, "data": catalogue.entry("task", task), "model": entry}, sort_keys=False)
    values: Any = OmegaConf.to_container(OmegaConf.create(text), resolve=True)
    return values["model"] | {"_name_": name}


def baselines(task: str) -> Values:
    """The note on a run's data that gives the settings of the baselines to score beside it."""
    names = catalogue.entry("task", task).get("_baselines_", [])
    return {"_baselines_": {name: model_at(name, task, "standard") for name in names}}


def _drop_other_tasks_keys(data: Values, overrides: Sequence[str]) -> None:
    """A data set's file may give values for each task that it serves."""
    ours, typed_keys = catalogue.entry("task", data["_task_"]), [s.partition("=")[0].lstrip("+") for s in overrides]
    for task in data["_tasks_"]:
        for key in catalogue.entry("task", task).keys() - ours.keys():
            if f"data.{key}" in typed_keys:
                raise UserError(f"data.{key} is a setting of the {task} task, and this is {data['_task_']}.")
            data.pop(key, None)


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
    for key in filter(given.get, (f"data.{name}" for name in OWN_FILES)):
        given[key] = Path(given[key]).name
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


def run_values(overrides: Sequence[str], root: str = "train", given: Mapping[str, Any] | None = None) -> Values:
    """The fields of a `RunConfig`. A model that does not fit the data is refused here, before torch loads."""
    values = settings(root, overrides, given)
    data = values["data"]
    choices = (f"{group}={values[group]['_name_']}" for group in ("model", "data"))
    defaults = _defaults("train", *choices, f"task={data['_task_']}", f"preset={values['preset']}")
    parent = [f"init={Path(*Path(values['init']).absolute().parts[-4:]).as_posix()}"] if values["init"] else []
    _refuse_long_windows(values, variant := _differences(values, defaults) + parent)
    own = {"variant": variant, "config_dirs": catalogue.user_dirs()}
    return values | own | scoring(values["metrics"], data["_task_"])


def _refuse_long_windows(values: Values, variant: Sequence[str]) -> None:
    """A preset keeps to its time up to the model's `_longest_` window. One who sets the window or the schedule has
    chosen the time."""
    model, data, preset = values["model"], values["data"], values["preset"]
    longest, window = model.get("_longest_"), data.get("window")
    if not (longest and window and window > longest) or data["_task_"] != "series":
        return
    if not any(re.match(r"data\.window=|model\.\w*iterations=", setting) for setting in variant):
        raise tasks.Misfit(
            f"{model['_name_']} with {data['_name_']}",
            f"{model['_name_']}'s {preset} preset keeps to its time on up to {longest} steps, and {data['_name_']} has "
            f"windows of {window}. To train it anyway, set model.iterations= yourself.",
        )


def external_values(values: Values, name: str) -> Values:
    """The fields of a `RunConfig` for samples made elsewhere, from `eval`'s settings."""
    data, unused = values["data"], settings("train", [])
    values = values | {"model": {"_name_": name}, "preset": "external"}
    return values | {
        "variant": _differences(values, _defaults("eval", f"data={data['_name_']}", f"task={data['_task_']}")),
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
    chosen = with_task(root, [f"{group}={name}" for group, name in choices.items() if group in groups], lenient=True)
    config: Any = OmegaConf.to_container(_composed(root, chosen))
    del config["hydra"]
    valid = [name for name in (*flat(config), *groups) if not name.endswith("_")]
    same_ending = [name for name in valid if name.rpartition(".")[2] == key.rpartition(".")[2]]
    siblings = [name for name in valid if name.rpartition(".")[0] == key.rpartition(".")[0]]
    if same_ending:
        return UserError(f"Unknown setting '{key}'. Did you mean {' or '.join(same_ending)}?")
    return unknown("setting", key, siblings or valid)
