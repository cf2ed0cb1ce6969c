from collections.abc import Sequence
from pathlib import Path

from rich.table import Column

from stgan_bench.cli import display
from stgan_bench.cli.filters import Sources
from stgan_bench.config import compose
from stgan_bench.errors import UserError
from stgan_bench.io.text import number
from stgan_bench.leaderboard.store import Found
from stgan_bench.runner.config import check

STYLES = {"running": "cyan", "failed": "red", "diverged": "red", "interrupted": "yellow"}


def run(overrides: Sequence[str]) -> None:
    config = check(Sources, compose.settings("runs", overrides))
    found, only = Found.in_(config.output_dir, list(map(Path, config.merge))), config.only
    if not (found.records or found.damaged):
        raise UserError(f"There are no runs in {config.output_dir}.")
    records = only.select(found.records) if found.records else []
    headings = ["model", "data", "variant", "revision", "seed", "status", "progress", "score", *only.metric]
    table = display.table(*(Column(name, no_wrap=True) for name in (*headings, "folder")))
    for r in sorted(records, key=lambda r: (r.task, r.data, r.model, r.preset, r.variant, r.seed, r.used)):
        variant = " ".join([f"preset={r.preset}"] * (r.preset not in ("standard", "external")) + r.variant)
        progress = "–" if r.progress is None else f"{r.progress:.0%}"
        score = f"{r.rank_by} {number(r.scores[r.rank_by])}" if r.rank_by in r.scores else "–"
        others = [number(r.scores.get(name)) for name in only.metric]
        cells = r.model, r.data, variant, r.revision, str(r.seed), r.status, progress, score, *others
        table.add_row(*cells, display.near(found.folder_of(r)), style=STYLES.get(r.status))
    display.show_whole(table)
    display.show_damage(found.damaged)
