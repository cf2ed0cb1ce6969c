"""The one table reader, on files as people save them."""

import csv
import gzip
import io
import random
import zipfile

import numpy as np
import pandas as pd
import pytest

from stgan_bench.errors import UserError
from stgan_bench.io import raw_table, table
from stgan_bench.io.dialect import Dialect
from stgan_bench.io.table import Table

DATES = [
    "%Y-%m-%d %H:%M:%S",
    "%Y-%m-%dT%H:%M:%SZ",
    "%d/%m/%Y %H:%M",
    "%m/%d/%y %I:%M %p",
    "%d.%m.%Y %H:%M",
    "%d %b %Y %H:%M",
    "%Y/%m/%d %H:%M",
]


def read(tmp_path, text, **dialect):
    (tmp_path / "t.csv").write_text(text, encoding="utf-8")
    opened = Table(tmp_path / "t.csv", Dialect(**dialect))
    rows = opened.read()
    convert = {"number": opened.numbers, "time": lambda column: opened.times(column).astype(str)}
    return {name: list(convert.get(opened.kind(rows[name]), opened.text)(rows[name])) for name in opened.columns}


def saved(frame, folder, choose):
    """The frame in a dialect that is drawn at random."""
    delimiter, comma, grouped, date = choose(",;\t|"), choose([0, 1]), choose([0, 1]), choose(DATES)
    marks = str.maketrans(",.", choose([".,", " ,"])) if comma else {}

    def cell(value):
        if isinstance(value, pd.Timestamp):
            return value.strftime(date)
        return value if isinstance(value, str) else f"{value:{',' * grouped}}".translate(marks)

    trailing, buffer = [""] * choose([0, 0, 2]), io.StringIO()
    writer = csv.writer(
        buffer,
        delimiter=delimiter,
        quoting=choose([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        lineterminator=choose(["\n", "\r\n"]),
    )
    writer.writerows(choose([[], [], [["Monthly report"], []], [["# exported by hand"]]]))
    writer.writerows([[*row, *trailing] for row in choose([[], *[[map(choose([str, str.upper]), frame)]] * 3])])
    writer.writerows([*map(cell, row), *trailing] for row in frame.itertuples(index=False))
    writer.writerows(choose([[], [[""] * 4] * 3]))
    content, path = (
        buffer.getvalue().encode(choose(["utf-8", "utf-8-sig", "utf-16", "cp1252"])),
        folder / choose(["a.csv", "a.txt", "a.csv.gz", "a.zip"]),
    )
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("inside/a.csv", content)
            archive.writestr("__MACOSX/._a.csv", b"\0")
    else:
        path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    return path


@pytest.mark.parametrize("seed", range(60))
def test_a_table_in_any_dialect_reads_back_equal(seed, tmp_path):
    numbers = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "when": pd.date_range("2024-01-05 07:30", periods=30, freq="13h").as_unit("us"),
            "größe": numbers.normal(0, 3000, 30).round(2),
            "count": numbers.integers(0, 10**7, 30),
            "note": numbers.choice(["café", "a, b; c", 'say "hi"'], 30),
        }
    )
    opened = Table(saved(frame, tmp_path, random.Random(seed).choice), Dialect())
    rows = opened.read()
    assert not opened.has_header or [opened.find(name) for name in frame] == opened.columns
    when, size, count, note = (rows[name] for name in opened.columns)
    found = opened.times(when), opened.numbers(size), opened.numbers(count), opened.text(note)
    assert [list(column) for column in found] == [list(frame[name]) for name in frame]


@pytest.mark.parametrize("suffix", [".parquet", ".xlsx"])
def test_typed_formats(suffix, tmp_path):
    frame = pd.DataFrame(
        {"x": [1.234, np.nan, 3.0], "name": list("abc")}, pd.date_range("2024-01-02", periods=3, name="day")
    )
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_excel(tmp_path / "a.xlsx", startrow=2)
    opened = Table(tmp_path / f"a{suffix}", Dialect())
    rows = opened.read()
    assert list(opened.times(rows["day"])) == list(frame.index)
    np.testing.assert_array_equal(opened.numbers(rows["x"]), frame.x)


@pytest.mark.parametrize(
    ("text", "dialect", "expected"),
    [
        ("a,b\n1.234,2\n", {}, {"a": [1.234], "b": [2]}),
        ("a;b\n1.234;2,5\n", {}, {"a": [1234], "b": [2.5]}),
        ('a\n"1,234"\n', {"decimal": "comma"}, {"a": [1.234]}),
        ("1,5;2,5\n3,5;4,5\n", {}, {"column_1": [1.5, 3.5], "column_2": [2.5, 4.5]}),
        ("v\n1,5\n2,25\n", {"decimal": "comma"}, {"v": [1.5, 2.25]}),
        ("a,b\n(1.5),$3\n2-,4%\n", {}, {"a": [-1.5, -2], "b": [3, 4]}),
        ("a,b\n1,2\na,b\n3,4\n", {}, {"a": [1, 3], "b": [2, 4]}),
        ("0,1,2\n.5,.6,.7\n", {}, {"0": [0.5], "1": [0.6], "2": [0.7]}),
        ("  1.0e+00   2\n  3   4\n", {}, {"column_1": [1, 3], "column_2": [2, 4]}),
        ("d,x\n01/02/2024,1\n", {"day_first": True}, {"d": ["2024-02-01"], "x": [1]}),
        (
            "d,x\n2024-10-27T02:30+02:00,1\n2024-10-27T02:30+01:00,2\n",
            {},
            {"d": ["2024-10-27 00:30:00", "2024-10-27 01:30:00"], "x": [1, 2]},
        ),
    ],
)
def test_particular_files(text, dialect, expected, tmp_path):
    assert read(tmp_path, text, **dialect) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('a,b\n"1,234",2\n', "row 2, column 'a': '1,234' could have .* data.decimal="),
        ("a;b\n1.234;2\n", "data.decimal="),
        ("v\n1,5\n2,25\n", "data.decimal="),
        ("d,x\n01/02/2024,1\n03/02/2024,1\n", "data.day_first="),
        ("a,b\n1,2\n\n3,4\n5,x\n6,7\n", "row 5, column 'b': 'x' is not a number"),
        ("a,b\n1,2\n2,inf\n3,4\n", "row 3, column 'b': 'inf'"),
        ("d,x\n2024-01-30,1\n2024-02-30,1\n", "row 3, column 'd': '2024-02-30' is not a date"),
        ("n,x\na,1\nb,2\nTotal,3\n", "row 4.* totals"),
        ("a,b\n1,2\n3,4\n5,6,7\n8,9\n", "row 4"),
        ("a,a\n1,2\n", "two columns named 'a'"),
        ("ann,bo\ncy,di\n", "data.header="),
        ("a,b\n", "header"),
        ("", "is empty"),
    ],
)
def test_what_is_ambiguous_or_bad_is_named(text, message, tmp_path):
    with pytest.raises(UserError, match=message):
        read(tmp_path, text)


def test_a_missing_value_is_named_as_text_or_as_a_number(tmp_path):
    assert np.isnan(
        read(tmp_path, "a;b\n-200,0;1\nNA;2\nnil;3\n4,5;4\n5;5\n", missing=[-200, "nil"])["a"]
    ).tolist() == [1, 1, 1, 0, 0]


def test_rows_keep_their_numbers_across_chunks_and_a_table_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(raw_table, "CHUNK_CELLS", 10)
    with pytest.raises(UserError, match="row 3002, column 'a'"):
        read(tmp_path, "a,b\n" + "1,2\n" * 3000 + "x,2\n")
    monkeypatch.setattr(table, "MAX_BYTES", 100)
    with pytest.raises(UserError, match="larger than the limit"):
        read(tmp_path, "a,b\n" + "1,2\n" * 3000)


@pytest.mark.parametrize("name", ["a.zip", "a.csv.gz", "a.xlsx", "a.parquet", "a.csv"])
def test_a_damaged_file_is_named(name, tmp_path):
    (tmp_path / name).write_bytes(bytes(range(256)))
    with pytest.raises(UserError, match=name):
        Table(tmp_path / name, Dialect())
