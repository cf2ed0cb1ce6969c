"""Which modules train a model, and a hash of what each one does."""

import ast
import importlib
import importlib.util
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from types import CodeType, FunctionType
from typing import Any

from stgan_bench import imported
from stgan_bench.io.digest import digest

# Our modules that train nothing. What readers make is in the data's hash, and a score counts only where it validates.
BESIDE_TRAINING = re.compile(
    r"stgan_bench(\.(api|cli|config|errors|events|figures|imported|io|pages|records|sources)(\..*)?"
    r"|\.runner\.(baselines|config|fingerprint|folder|identity|memory|repair|report|scored|tracking)"
    r"|\.tasks\.\w+\.(files|metrics|plots))?"
)


@dataclass(frozen=True)
class Module:
    hash: str  # without comments, docstrings and layout
    imports: tuple[str, ...]
    monitored: tuple[str, ...]  # the names that it gives to a `Monitor`


def modules(roots: Iterable[str]) -> dict[str, Module]:
    """These modules and all that they import, as they were loaded. Libraries are left out."""
    roots = list(roots)
    packages = {root.partition(".")[0] for root in roots}  # a user's model counts even if it is installed
    found: dict[str, Module] = {}
    pending = roots.copy()
    while pending:
        name = pending.pop()
        if name in found or (BESIDE_TRAINING.fullmatch(name) and name not in roots):
            continue
        if file := _own_file(name, packages):
            found[name] = _parsed(imported.source(file), sys.modules[name].__package__)
            pending += found[name].imports
    return dict(sorted(found.items()))


def without_a_file(model: type) -> dict[str, str]:
    """A class from a notebook has no source to read. Its compiled code stands in, with all that it names there."""
    if getattr(sys.modules.get(model.__module__), "__file__", None) and "<locals>" not in model.__qualname__:
        return {}
    seen: set[int] = set()

    def told(thing: object, scope: dict[str, Any]) -> Any:
        thing = getattr(thing, "__func__", getattr(thing, "fget", thing))  # through staticmethod and property
        if isinstance(thing, CodeType):
            named = [told(scope[name], scope) for name in thing.co_names if name in scope]
            return [thing.co_code.hex(), thing.co_names, [told(value, scope) for value in thing.co_consts], named]
        if isinstance(thing, type | FunctionType):
            if thing.__module__ != model.__module__ or id(thing) in seen:
                return thing.__qualname__
            seen.add(id(thing))
            if isinstance(thing, type):
                return told(
                    (
                        *thing.__bases__,
                        *(value for name, value in vars(thing).items() if name == "__init__" or name[:2] != "__"),
                    ),
                    scope,
                )
            closed = [cell.cell_contents for cell in thing.__closure__ or ()]
            return told((thing.__code__, thing.__defaults__, closed), thing.__globals__)
        if isinstance(thing, tuple | list | dict):
            return [told(part, scope) for part in (thing.items() if isinstance(thing, dict) else thing)]
        return repr(thing) if isinstance(thing, int | float | str | None) else type(thing).__name__

    return {model.__qualname__: digest(told(model, {}))}


def _own_file(name: str, packages: set[str]) -> str | None:
    """A module that a function would import later is imported now, so that an edit in between cannot slip in."""
    top = name.partition(".")[0]
    if top not in packages:
        with suppress(ValueError):  # a module with no spec, such as __main__
            spec = importlib.util.find_spec(top)
            place = spec and (spec.origin or next(iter(spec.submodule_search_locations or []), None))
            if not place or place in ("built-in", "frozen") or imported.is_library(top, place):
                return None
    with suppress(ImportError):  # in `from a import b`, b need not be a module
        importlib.import_module(name)
    file = getattr(sys.modules.get(name), "__file__", None)
    return file if file and file.endswith(".py") else None


@cache
def _parsed(source: bytes, package: str | None) -> Module:
    tree = ast.parse(source)
    imports, monitored = [], []
    for node in _reachable(tree):
        match node:
            case ast.Import(names):
                imports += [alias.name for alias in names]
            case ast.ImportFrom(module, names, level):
                origin = importlib.util.resolve_name("." * level + (module or ""), package)
                imports += [origin, *(f"{origin}.{alias.name}" for alias in names)]
            case ast.Call(ast.Name("Monitor") | ast.Attribute(attr="Monitor")):
                constants = (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))
                monitored += [value for value in constants if isinstance(value, str)]
            case ast.Module(body) | ast.ClassDef(body=body) | ast.FunctionDef(body=body):
                body[:] = [line for line in body if not _says_nothing(line)]
    return Module(digest(ast.unparse(tree)), tuple(imports), tuple(monitored))


def _reachable(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not (isinstance(node, ast.If) and re.search("__main__|TYPE_CHECKING", ast.unparse(node.test))):
        for child in ast.iter_child_nodes(node):
            yield from _reachable(child)


def _says_nothing(line: ast.stmt) -> bool:
    return isinstance(line, ast.Pass) or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
