"""Builds a static site: the manual, and the published leaderboard. `python scripts/build_site.py FOLDER`."""

import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.anchors import anchors_plugin

from stgan_bench.cli.extras import extras
from stgan_bench.leaderboard.build import Leaderboard
from stgan_bench.leaderboard.store import PUBLISHED, Found, read_records
from stgan_bench.pages import render

ROOT = Path(__file__).resolve().parent.parent
MARKDOWN = MarkdownIt("commonmark").enable("table").use(anchors_plugin, max_level=4)  # GitHub's anchors


def as_page(address: str) -> str:
    return re.sub(r"^([^:#]+)\.md(?=#|$)", r"\1.html", address).replace("README.html", "index.html")


def write_page(site: Path, name: Path, text: str) -> None:
    tokens = MARKDOWN.parse(text)
    for link in (child for token in tokens for child in token.children or [] if child.type == "link_open"):
        address = str(link.attrs["href"])
        link.attrs["href"] = as_page(f"{address}/README.md" if (ROOT / name.parent / address).is_dir() else address)
    body = Markup(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {}))
    page = render("manual.html", title=tokens[1].content, body=body, root="../" * (len(name.parts) - 1))
    (site / as_page(name.as_posix())).write_text(page, encoding="utf-8")


def listing(folder: Path) -> str:
    """A static site shows no folders, so this stands for one."""
    files = sorted(file for file in folder.rglob("*.*") if file.suffix in (".py", ".yaml", ".yml"))
    parts = (f"## `{file.relative_to(folder)}`\n\n```\n{file.read_text(encoding='utf-8')}```\n" for file in files)
    return "\n".join([f"# {folder.name.capitalize()}\n", *parts])


def build(site: Path) -> None:
    shutil.copytree(ROOT / "docs", site / "docs", ignore=shutil.ignore_patterns("*.md", "__*"), dirs_exist_ok=True)
    shutil.copy(ROOT / "LICENSE", site)
    for file in (ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")):
        write_page(site, file.relative_to(ROOT), file.read_text(encoding="utf-8"))
    write_page(site, Path("docs/example/README.md"), listing(ROOT / "docs/example"))
    found, folder = Found(records=read_records(PUBLISHED)), site / "leaderboard"
    Leaderboard(found.records).write(folder, extras=replace(extras(found, folder), manual="../index.html"))


if __name__ == "__main__":
    build(Path(sys.argv[1]))
