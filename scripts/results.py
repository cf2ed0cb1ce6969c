"""Writes the manual's score tables from the published leaderboard, and its list of models from their YAML files.

Each stands between `<!-- results: NAME -->` and `<!-- end -->`. A test fails while one is out of date.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from stgan_bench.config import catalogue
from stgan_bench.io.text import number
from stgan_bench.leaderboard import citations
from stgan_bench.leaderboard.boards import Board
from stgan_bench.leaderboard.build import Leaderboard
from stgan_bench.leaderboard.formats import markdown_table
from stgan_bench.leaderboard.layout import reported, spread_cell
from stgan_bench.leaderboard.rows import Row
from stgan_bench.leaderboard.store import PUBLISHED, read_records

PAGES = [Path(__file__).resolve().parent.parent / name for name in ("README.md", "docs/results.md", "docs/models.md")]
SCORES = {  # the one that ranks, and those that papers report
    "series": ["distance", "discriminative"],
    "trajectories": ["ade_scene", "fde_scene", "energy", "collision_rate"],
    "mobility": ["distance", "cpc_js_mixed"],
    "demand": ["crps", "rmse", "interval_coverage"],
    "forecast": ["crps", "rmse", "interval_coverage"],
    "imputation": ["mae", "crps", "interval_coverage"],
    "anomalies": ["ap", "f1", "false_alarm_rate"],
    "graph": ["auc", "edge_overlap", "structure_distance"],
    "embedding": ["auc", "micro_f1_10", "nmi", "r2"],
    "links": ["rmse", "kl", "mismatch"],
    "recommendation": ["ndcg", "recall_10", "ndcg_new", "bleu"],
    "linking": ["accuracy", "top_5", "macro_f1"],
    "activities": ["distance", "copy_rate"],
}
OWN_SCORES = {  # of the series that have scores of their own
    "bonn_eeg": ["distance", "band_power", "sliced_wasserstein", "copy_rate"],
    "mitbih": ["distance", "rare_precision", "rare_recall", "augmentation_gain", "jitter_gain", "copy_rate"],
    "ausgrid": ["distance", "tstr_calendar", "trts_calendar", "daily_peak", "daily_total", "copy_rate"],
    "robod": [
        "distance",
        "mean_profile",
        "first_arrival",
        "last_departure",
        "occupied_duration",
        "transitions",
        "copy_rate",
    ],
}
HEADLINES = {  # each task's data in the README, and its page
    "series": ("energy", "series"),
    "forecast": ("los_loop", "forecasting"),
    "demand": ("grid_taxi_nyc", "forecasting"),
    "imputation": ("aqi36", "gaps"),
    "anomalies": ("skab", "anomalies"),
    "trajectories": ("zara1", "trajectories"),
    "mobility": ("bike_nyc", "mobility"),
    "graph": ("cora_ml", "graphs"),
    "embedding": ("cora_ml", "embeddings"),
    "links": ("ucsb", "links"),
    "recommendation": ("foursquare_nyc", "recommendation"),
    "linking": ("foursquare_nyc", "linking"),
    "activities": ("foursquare_nyc", "activities"),
}
IN_PAPERS = {"socialgan": "sgan"}


def scores(board: Board, row: Row) -> str:
    return " / ".join(spread_cell(board.score(row, name)).text for name in SCORES[board.task])


def in_its_paper(board: Board, model: str) -> str:
    name = IN_PAPERS.get(model, model)
    figure = next((f for f in reported(board) if f["model"].lower().replace("-", "").startswith(name)), {})
    values = [figure.get(score) for score in SCORES[board.task]]
    return " / ".join(map(number, values)) if any(values) else ""


def name_of(row: Row) -> str:
    settings = [word.removeprefix("model.") for word in row.first.variant if word.startswith("model.")]
    return " ".join([row.first.model, *settings]) + (f" ({', '.join(row.flags)})" if row.flags else "")


def in_order(board: Board) -> list[Row]:
    return sorted(board.rows, key=lambda row: board.sign * row.scores[board.rank_by].mean)


def minutes(row: Row) -> str:
    return f"{max(sum(record.seconds.values()) for record in row.done) / 60:.1f}"


def lines(board: Board) -> Iterator[list[str]]:
    baselines = [f"{row.first.model} {scores(board, row)}" for row in board.ranks if row.first.kind == "baseline"]
    data = " ".join([board.data, *board.data_variant])
    for row in in_order(board):
        if row.first.kind == "model":
            against = ["".join(baselines[:1]), in_its_paper(board, row.first.model)]
            yield [
                data,
                name_of(row),
                scores(board, row),
                *against,
                row.first.revision,
                str(len(row.done)),
                minutes(row),
            ]


def own_scores(board: Board) -> str:
    """With every baseline, and real data."""
    names = OWN_SCORES[board.data]
    rows = [
        [name_of(row), *(spread_cell(board.score(row, name)).text for name in names), minutes(row)]
        for row in in_order(board)
    ]
    real = ["real data", *(number(board.rows[0].first.real[name]) for name in names), ""]
    return markdown_table([board.data, *names, "Minutes"], [*rows, real], left=1)


def headline(board: Board) -> list[str]:
    """The model and the baseline that rank first, each at its own preset."""
    plain = [row for row in in_order(board) if not (row.first.variant or row.flags)]
    best = (next(row for row in plain if row.first.kind == kind) for kind in ("model", "baseline"))
    cells = [f"`{row.first.model}` {spread_cell(board.score(row, board.rank_by)).text}" for row in best]
    task = f"[{board.task}](docs/{HEADLINES[board.task][1]}.md)"
    return [task, f"`{board.data}`", f"`{board.rank_by}` {'↓' if board.sign > 0 else '↑'}", *cells]


def plain_table(*rows: list[str]) -> str:
    """Of our own text, whose links and code stay as they are."""
    return "".join(f"| {' | '.join(row)} |\n" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]))


def model_list() -> str:
    rows = []
    for name, entry in catalogue.entries("model").items():
        tasks, fidelity = ", ".join(entry["_tasks_"]), entry.get("_fidelity_", "baseline")
        rows.append([f"`{name}`", tasks, fidelity, entry["_about_"], "; ".join(citations.titles(name))])
    rows.sort(key=lambda row: (list(SCORES).index(row[1].split(",")[0]), row[2] == "baseline", row[0]))
    return plain_table(["Model", "Tasks", "Fidelity", "What it is", "Cite"], *rows)


@cache
def tables() -> dict[str, str]:
    leaderboard, found = Leaderboard(read_records(PUBLISHED)), {}
    headings = ["Data", "Model", "Scores", "Best baseline", "Its paper", "Revision", "Seeds", "Minutes"]
    for task, names in SCORES.items():
        rows = [
            line
            for board in leaderboard.boards
            if board.task == task and board.data not in OWN_SCORES
            for line in lines(board)
        ]
        found[task] = markdown_table([*headings[:2], " / ".join(names), *headings[3:]], rows, left=2)

    fillers = [record for record in read_records(PUBLISHED) if record.task == "imputation" and not record.variant]
    rows = [
        [r.model, number(r.scores["mae"]), f"{r.sampling_seconds:.1f}"]
        for r in sorted(fillers, key=lambda r: r.scores["mae"])
    ]
    found["filling"] = markdown_table(["Model", "mae", "Seconds to fill"], rows, left=1)

    plain = {(board.task, board.data): board for board in leaderboard.boards if not board.data_variant}
    rows = [headline(plain[task, data]) for task, (data, _) in HEADLINES.items()]
    found["headline"] = plain_table(["Task", "Data", "Score", "Best model", "Best baseline"], *rows)
    found |= {data: own_scores(plain["series", data]) for data in OWN_SCORES} | {"models": model_list()}
    for table in leaderboard.layouts:
        if not table.board:  # the folds side by side, under the name of their scores
            rows = [[line.name, *(cell.text for cell in line.cells)] for line in table.lines]
            name = table.title.rpartition(" · ")[2]
            found[name] = markdown_table([name, *table.headings], rows, left=1)
    return found


def current(text: str) -> str:
    found = tables()
    return re.sub(
        r"(?s)(<!-- results: (.+?) -->\n).*?(<!-- end -->)", lambda part: part[1] + found[part[2]] + part[3], text
    )


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(current(page.read_text(encoding="utf-8")), encoding="utf-8")
