"""What the release stored opens whole. See released/README.md."""

import json
import shutil
import tarfile
from pathlib import Path

import pandas as pd
import pytest
from support import cli, planned

import stgan_bench
from stgan_bench.config.overrides import override
from stgan_bench.leaderboard.store import PUBLISHED, read_records

pytestmark = pytest.mark.usefixtures("no_plots")
ARCHIVE = Path(__file__).with_name("released") / "format1.tar.xz"
with tarfile.open(ARCHIVE) as archive:
    FOLDERS = json.load(archive.extractfile("index.json"))
FINISHED = [name for name in FOLDERS if name != "interrupted"]
ANOTHER_METRIC = {"series": "mmd", "trajectories": "kde_nll", "mobility": "nrmse_js_mixed", "graph": "gini"}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    shutil.unpack_archive(ARCHIVE, folder)
    return folder


@pytest.mark.parametrize("name", [name for name in FINISHED if name != "elsewhere"])
def test_a_run_gives_its_stored_samples_and_stays_as_it_is(name, study):
    run, before = (
        stgan_bench.load_run(study / FOLDERS[name], config_dir=study / "mine"),
        contents(study / FOLDERS[name]),
    )
    table = run.sample(1 if run.record.task == "graph" else 2, seed=7, device="cpu")
    stored = pd.read_csv(study / "samples" / f"{name}.csv")
    if name == "own-series":  # its clock times were merely attached
        stored = stored.rename(columns={"date": "step"}).assign(step=[0, 1, 2, 3] * 2)
    assert list(table) == list(stored)
    if run.record.task == "demand":  # of two draws, today's outer quantiles are the draws, and those lay between them
        half = (stored.q95 - stored.q05) / 0.9 / 2
        stored[["q05", "q10", "q25"]] = (stored.q50 - half).to_numpy()[:, None].repeat(3, 1)
        stored[["q75", "q90", "q95"]] = (stored.q50 + half).to_numpy()[:, None].repeat(3, 1)
    for column in stored:
        if pd.api.types.is_numeric_dtype(stored[column]):
            assert table[column].astype(float).tolist() == pytest.approx(stored[column].tolist(), rel=1e-3, abs=2e-3)
        elif column in ("date", "time"):
            assert pd.to_datetime(table[column]).tolist() == pd.to_datetime(stored[column]).tolist()
        else:
            assert table[column].tolist() == stored[column].tolist()
    assert (run.record.format, run.record.revision) == (2, "0.0")
    assert contents(run.path) == before
    if name.startswith(("own-", "historical")):
        assert ("samples" if run.record.task == "trajectories" else "weights") in run.record.real_records


@pytest.mark.parametrize("name", FINISHED)
def test_a_run_is_scored_again_to_the_same_values(name, study, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = shutil.copytree(study / FOLDERS[name], tmp_path / "run")
    old = json.loads((folder / "result.json").read_text())
    own = [f"{study}/own/{Path(word.strip("'")).name}" for word in old["variant"] if word.startswith("data.path=")]
    run, moved = stgan_bench.load_run(folder), {"data.path": own[0]} if own else {}
    if old["task"] == "demand":  # two of its scores have a new version. The rest stay, and its draws give a lower CRPS
        assert run.score(["crps"], moved, progress=False)["crps"] <= old["scores"].pop("crps") + 1e-5
        del old["scores"]["interval_coverage"]
    elif name != "example":  # its report was left out, and would be made again
        before = contents(folder)
        assert run.score(list(old["metrics"]), moved, progress=False) == old["scores"]
        assert contents(folder) == before

    (folder / "result.json").write_text(json.dumps(old | {"scores": {}, "metrics": {}}))
    another = [ANOTHER_METRIC[old["task"]]] if old["task"] in ANOTHER_METRIC else []
    scores = run.score(["quick", *another], moved, progress=False)
    assert {metric: scores[metric] for metric in old["scores"]} == pytest.approx(old["scores"], rel=1e-4, abs=1e-6)
    assert set(another) <= set(run.record.metrics)
    assert run.record.revision == "0.0"


def test_runs_and_the_leaderboard_show_every_run(study, tmp_path):
    before = contents(study)
    listed = cli("runs", cwd=study, check=True).stdout
    assert all(folder in listed for folder in FOLDERS.values())
    [line] = [line for line in listed.splitlines() if FOLDERS["interrupted"] in line]
    assert " interrupted " in line

    stored = pd.read_csv(study / "leaderboard" / "leaderboard.csv")
    stored["variant"] = stored.variant.str.replace(r"'/srv/study/own/(.*?)'", r"\1", regex=True)
    for source in (["output_dir=outputs"], ["output_dir=none", "merge=leaderboard"]):
        cli("leaderboard", *source, f"out={tmp_path}", cwd=study, check=True)
        pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "leaderboard.csv")[list(stored)], stored)
        assert not [file for file in tmp_path.iterdir() if b"/srv" in file.read_bytes()]
    assert cli("leaderboard", *source, f"out={tmp_path}", "against=leaderboard", cwd=study).returncode == 0
    assert contents(study) == before


@pytest.mark.parametrize("name", ["copula-series", "own-graph", "interrupted"])
def test_a_new_run_trains_beside_the_old_and_is_compared_with_it(name, study, tmp_path, monkeypatch):
    monkeypatch.chdir(study / "own")
    old = shutil.copytree(study / FOLDERS[name], tmp_path / FOLDERS[name])
    record, before = stgan_bench.load_run(old).record, contents(old)
    new = planned(tmp_path / "outputs", *map(override, record.command([0]).replace("'", "").split()[2:]))
    assert new.execute().revision != "0.0"
    assert contents(old) == before
    cli("leaderboard", f"model={record.model}", f"data={record.data}", f"against={study}/leaderboard", cwd=tmp_path)
    assert "| ok |" in (tmp_path / "outputs/leaderboards/local/regression.md").read_text()


def test_the_published_records_are_stored_in_the_current_format():
    lines = (PUBLISHED / "records.jsonl").read_text(encoding="utf-8").splitlines()
    assert {json.loads(line)["format"] for line in lines} == {2}
    assert len(read_records(PUBLISHED)) == len(lines)
