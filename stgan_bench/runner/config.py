"""A run's resolved settings, and the objects that they name."""

import inspect
import os
import pkgutil
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeIs, get_type_hints

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    create_model,
    model_validator,
)

from stgan_bench.errors import UserError, describe, unknown

GIVEN = ("spec", "source", "donor")  # the arguments of a model and of a data set that are no settings
HANDED_IN: dict[str, type] = {}  # classes from Python by their dotted names, under which they may not be importable
type Node = dict[str, Any]  # a `_target_`, other `_notes_`, and the target's arguments
type Folder = Annotated[Path, AfterValidator(Path.expanduser)]
type Seed = Annotated[int, Field(ge=0, lt=2**32)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


class Machine(Settings):
    device: str
    threads: Annotated[int, Field(ge=1, le=1024)]


class TrainerConfig(Settings):
    checkpoint_seconds: PositiveFloat
    cuda_graphs: bool | Literal["auto"]
    deterministic: bool


class WandbConfig(Settings):
    mode: Literal["offline", "online", "disabled"]
    project: str
    entity: str | None

    @model_validator(mode="before")
    @classmethod
    def _from_the_environment(cls, given: dict[str, Any]) -> dict[str, Any]:
        """W&B's own variables fill in what no setting gives. An agent's sweep exists only online."""
        mode = os.environ.get("WANDB_MODE") or ("online" if "WANDB_SWEEP_ID" in os.environ else "offline")
        usual = {
            "mode": {"dryrun": "offline", "run": "online", "shared": "online"}.get(mode, mode),
            "project": os.environ.get("WANDB_PROJECT") or "stgan-bench",
            "entity": os.environ.get("WANDB_ENTITY"),
        }
        return usual | {key: value for key, value in given.items() if value is not None}


class SweepConfig(Settings):
    dry_run: bool
    jobs_per_gpu: PositiveInt
    slots: PositiveInt | None
    job_memory_gb: PositiveFloat


class RunConfig(Machine):
    format: Literal[2] = 2
    init: Folder | None = None
    model: Node
    data: Node
    preset: str
    variant: list[str]
    suite: list[str]  # as it was asked for
    metrics: list[str]  # each one's name
    config_dirs: list[Path] = []
    seed: Seed
    output_dir: Folder
    trainer: TrainerConfig
    wandb: WandbConfig
    sweep: SweepConfig

    @property
    def revision(self) -> str:
        return f"{self.data.get('_revision_', 0)}.{self.model.get('_revision_', 0)}"


def check(schema: type[BaseModel], values: Mapping[str, Any], prefix: str = "") -> Any:
    """`values` as an instance of `schema`, or one line on the first that does not fit."""
    try:
        return schema.model_validate(values)
    except ValidationError as error:
        first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        keys, holder = [], schema
        for key in map(str, first["loc"]):
            keys.append(key)
            inner = holder.model_fields[key].annotation if key in holder.model_fields else None
            if not _is_group(inner):
                break
            holder = inner
        name = prefix + ".".join(keys)
        if first["type"] == "extra_forbidden":
            stem = name.removesuffix(keys[-1])
            raise unknown("setting", name, [stem + field for field in holder.model_fields]) from error
        if first["type"] == "missing" or first["input"] is None:
            raise UserError(f"{name} is missing, or incomplete.") from error
        reason = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        raise UserError(f"{name}={first['input']} is not possible: {reason}.") from error


def locate(name: str) -> Any:
    try:
        return HANDED_IN.get(name) or pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        hint = "" if name.startswith("stgan_bench.") else " If it is your own, name its folder with --config-dir."
        raise UserError(f"Cannot import {name} ({describe(error)}).{hint}") from error


def arguments[T](node: Node, base: type[T], group: str) -> tuple[type[T], dict[str, Any]]:
    """The class that a node names, and its settings."""
    target = locate(str(node.get("_target_")))
    if not (inspect.isclass(target) and issubclass(target, base)):
        raise UserError(f"{group}._target_={node.get('_target_')} is not a subclass of {base.__name__}.")
    return target, shared_out(node, group, target)[0]


def shared_out(node: Node, group: str, *takers: Callable[..., Any]) -> list[dict[str, Any]]:
    """A node's flat settings as the arguments of each taker, checked against their types."""
    given = {key: value for key, value in node.items() if not key.startswith("_")}
    schemas = list(map(_schema, takers))
    known = [name for schema, _ in schemas for name in schema.model_fields]
    if stray := [key for key in given if key not in known]:
        raise unknown("setting", f"{group}.{stray[0]}", {f"{group}.{name}" for name in known})
    shares = []
    for schema, groups in schemas:
        own = dict(check(schema, {key: given[key] for key in schema.model_fields if key in given}, f"{group}."))
        grouped = {name: kind(**{key: own.pop(key) for key in kind.model_fields}) for name, kind in groups.items()}
        shares.append(own | grouped)
    return shares


@cache
def _schema(taker: Callable[..., Any]) -> tuple[type[BaseModel], dict[str, type[BaseModel]]]:
    """A parameter that is itself a group of settings, such as a table's dialect, takes them flat."""
    hints, parameters = _parameters(taker)
    groups = {name: hints[name] for name in parameters if _is_group(hints.get(name))}
    fields: dict[str, Any] = {
        name: (hints.get(name, Any), ... if parameter.default is parameter.empty else parameter.default)
        for name, parameter in parameters.items()
        if name not in groups
    }
    return create_model(taker.__name__, __base__=(Settings, *groups.values()), **fields), groups


def _parameters(taker: Callable[..., Any]) -> tuple[dict[str, Any], dict[str, inspect.Parameter]]:
    """With their types. A constructor that takes `**kwargs` also takes those of its parent."""
    hints: dict[str, Any] = {}
    named: dict[str, inspect.Parameter] = {}
    constructors = (
        [vars(kind)["__init__"] for kind in taker.__mro__ if "__init__" in vars(kind)] if inspect.isclass(taker) else []
    )
    for function in constructors or [taker]:
        own = list(inspect.signature(function).parameters.values())[bool(constructors) :]
        hints = get_type_hints(function, include_extras=True) | hints
        named = {
            p.name: p for p in own if p.name not in GIVEN and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        } | named
        if not any(p.kind is p.VAR_KEYWORD for p in own):
            break
    return hints, named


def defaults_of(taker: Callable[..., Any]) -> dict[str, Any]:
    return {name: parameter.default for name, parameter in _parameters(taker)[1].items()}


def _is_group(kind: Any) -> TypeIs[type[BaseModel]]:
    return isinstance(kind, type(BaseModel))
