from collections.abc import Sequence
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf
from rich.table import Column
from yaml import YAMLError

from stgan_bench.cli import display
from stgan_bench.cli.filters import Sources
from stgan_bench.config import compose
from stgan_bench.config.overrides import typed
from stgan_bench.errors import UserError, unknown
from stgan_bench.io.text import number
from stgan_bench.leaderboard.boards import boards_of
from stgan_bench.leaderboard.compare import CONFIDENCE, Pair, Side, mean_ranks, pairs
from stgan_bench.leaderboard.layout import remark, spread_cell
from stgan_bench.leaderboard.rows import Row, rows_of
from stgan_bench.leaderboard.store import gather, read_records
from stgan_bench.records.record import Record
from stgan_bench.runner.config import check


class CompareConfig(Sources):
    a: str
    b: str
    published: bool


def run(overrides: Sequence[str]) -> None:
    values = compose.settings("compare", overrides)
    if not (values["a"] and values["b"]):
        raise UserError("compare takes two sides, as in a=gtgan b=timegan.")
    config = check(CompareConfig, values)
    folders = [Path(side) for side in (config.a, config.b) if _is_folder(side)]
    found = gather(config.output_dir, [*map(Path, config.merge), *folders], config.published)
    a, b = (_side(text, found.records) for text in (config.a, config.b))
    compared = pairs(boards_of(rows_of(config.only.select(found.records))), a, b)
    if not compared:
        raise UserError(f"{config.a} and {config.b} have no finished runs on the same data, split and preset.")
    for pair in compared:
        _show(pair, config.only.metric)
    for ranks in mean_ranks(compared):
        among = f"over {ranks.data_sets} data sets, among the {ranks.models} models that all of them have"
        display.say(f"Mean rank ({ranks.title}): a {ranks.a:.2f}, b {ranks.b:.2f}, {among}.", "bold")
    display.say("An interval is over training seeds, and needs two of each model. It does not cover another split.")
    display.show_damage(found.damaged)


def _is_folder(text: str) -> bool:
    """A bare word is a model, whatever folders there are."""
    return Path(text).name != text and Path(text).expanduser().is_dir()


def _side(text: str, records: Sequence[Record]) -> Side:
    models = {record.model for record in records}
    if text in models:  # samples made elsewhere may have spaces in their name
        return Side(text)
    if _is_folder(text):
        rows = rows_of(read_records(Path(text)), earlier=True)
        if len(rows) != 1:
            raise UserError(f"{text} holds {len(rows)} rows. Give one run's folder, or the one that holds its seeds.")
        return Side(text, rows=rows)
    name, *words = text.split()
    if name not in models:
        raise unknown("model or run folder", name, models)
    variants = {" ".join([name, *record.variant]) for record in records if record.model == name}
    settings = set(map(_as_recorded, words))
    if not any(settings <= set(variant.split()) for variant in variants):
        raise unknown("variant", text, variants)
    return Side(name, settings)


def _as_recorded(word: str) -> str:
    """`lr=1e-3` is `model.lr=0.001`."""
    key, _, value = word.partition("=")
    try:
        parsed: Any = OmegaConf.to_container(OmegaConf.from_dotlist([f"value={value}"]))
    except YAMLError:
        return word
    return typed(key if "." in key else f"model.{key}", parsed["value"])


def _show(pair: Pair, metrics: Sequence[str]) -> None:
    def described(row: Row) -> str:
        own_preset = [f"preset {row.first.preset}"] * (
            row.first.kind == "model" and row.first.preset != pair.board.preset
        )
        facts = [f"{len(row.done)} seed{'s' * (len(row.done) > 1)}", *own_preset, remark(row)]
        return f"{pair.board.name(row)} ({', '.join(filter(None, facts))})"

    numbers = (Column(name, justify="right") for name in ("a", "b", "a − b", f"{CONFIDENCE:.0%} interval"))
    table = display.table("score", *numbers, "verdict")
    for each in pair.differences(metrics):
        ends = [] if each.margin is None else [number(each.value + way * each.margin) for way in (-1, 1)]
        table.add_row(
            f"{each.metric} {pair.a.metrics[each.metric].arrow}",
            *(spread_cell(spread).text for spread in (each.a, each.b)),
            number(each.value),
            " to ".join(ends) or "–",
            each.verdict,
            style="bold" if each.metric == pair.board.rank_by else None,
        )
    display.say(f"{pair.board.title}: a is {described(pair.a)}, b is {described(pair.b)}", "bold")
    display.console.print(table)
