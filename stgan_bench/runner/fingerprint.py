"""Which source files train a model, and a hash of each."""

import ast
import importlib.util
import sys
import sysconfig
from pathlib import Path

from stgan_bench.io.digest import digest

TRAINER = "stgan_bench.runner.trainer"
_LIBRARIES = [Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "purelib", "platlib")]


def code_files(module: str) -> dict[str, str]:
    """Hashes, by module, of this one, the trainer, and all that they import other than libraries."""
    packages = {"stgan_bench", module.partition(".")[0]}
    hashes: dict[str, str] = {}
    pending = [module, TRAINER]
    while pending:
        name = pending.pop()
        file = getattr(sys.modules.get(name), "__file__", None)
        if name in hashes or not file or not file.endswith(".py") or name == "stgan_bench":
            continue
        path = Path(file).resolve()
        installed = "site-packages" in path.parts or any(map(path.is_relative_to, _LIBRARIES))
        if name.partition(".")[0] in packages or not installed:
            source = path.read_text(encoding="utf-8")
            hashes[name] = digest(source)
            pending += _imports(source, sys.modules[name].__package__)
    return dict(sorted(hashes.items()))


def _imports(source: str, package: str | None) -> list[str]:
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            origin = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            names += [origin, *(f"{origin}.{alias.name}" for alias in node.names)]
    return names
