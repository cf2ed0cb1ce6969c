"""The real client, offline, with each run read back from its log."""

import json
import platform

import pytest
from support import Heard, cli, config, interrupt_at, planned, read_back, serving, tiny

from stgan_bench import events
from stgan_bench.records.record import Record


def test_a_sweep_logs_its_runs_and_its_leaderboard(tmp_path):
    cli("train", "-m", *tiny("timegan"), "seed=0,1", cwd=tmp_path, check=True)
    folders = sorted(tmp_path.glob("outputs/runs/*/*/*/seed?"))
    assert "wandb sync" in (folders[0] / "log.txt").read_text(encoding="utf-8")
    record, logged = Record.read(folders[0] / "result.json"), json.loads(read_back(folders[0], "summary"))
    assert logged["config"]["model"]["hidden"] == 24
    assert logged["summary"]["distance"] == record.scores["distance"]
    assert logged["summary"]["peak_memory_mb"] == record.peak_memory_mb
    assert logged["summary"]["machine/memory_mb"] > 50
    assert logged["summary"]["joint/iteration"] == logged["summary"]["autoencoder/iteration"] == 6

    everything = [read_back(folder, "inspect", "--json") for folder in folders]
    assert all(f"timegan-sines-{record.config_id}" in text for text in everything)  # the group
    assert "plots/densities" in everything[0]
    assert "plots/examples" not in everything[0]  # it shows real records
    assert f'"{platform.node()}"' not in everything[0]

    [table] = tmp_path.glob("outputs/sweeps/wandb/offline-run-*/files/media/table/*.json")
    assert {(row[2], row[8]) for row in json.loads(table.read_text())["data"]} == {("timegan", 2)}


def test_online_without_a_key_is_refused_before_training(tmp_path):
    with serving({}) as url:
        environment = {"HOME": str(tmp_path), "WANDB_BASE_URL": url}
        result = cli("train", *tiny("rcgan"), "wandb.mode=online", cwd=tmp_path, env=environment)
    assert result.returncode == 1
    assert "needs a key" in result.stderr
    assert not (tmp_path / "outputs").exists()


@pytest.mark.usefixtures("no_plots")
@pytest.mark.parametrize("broken", ["wandb.init", "wandb.Run.log"])
def test_a_failure_in_wandb_loses_no_run(broken, tmp_path, monkeypatch):
    monkeypatch.setattr(broken, lambda *_, **__: 1 / 0)
    heard = Heard()
    with events.listening(heard):
        assert planned(tmp_path, *tiny("rcgan"), "wandb.mode=offline").execute().status == "done"
    assert [note for note in heard.notes if "Weights & Biases failed" in note] == [heard.notes[0]]


@pytest.mark.usefixtures("no_plots")
def test_a_resumed_run_and_eval_go_on_with_the_same_run(tmp_path):
    settings = [*tiny("rcgan"), "wandb.mode=offline"]
    with events.listening(interrupt_at(2)), pytest.raises(KeyboardInterrupt):
        planned(tmp_path, *settings).execute()
    run = planned(tmp_path, *settings)
    record = run.execute()
    cli("eval", f"run={run.folder.path}", "metrics=mmd", "wandb.project=later", cwd=tmp_path, check=True)
    assert [record.wandb_id in log.name for log in run.folder.path.glob("wandb/offline-run-*")] == [True] * 3
    assert "mmd" in json.loads(read_back(run.folder.path, "summary"))["summary"]
    assert '"later"' in read_back(run.folder.path, "inspect", "--json")


def test_the_environment_is_honoured_unless_a_setting_overrules_it(monkeypatch):
    for name, value in {"MODE": "disabled", "PROJECT": "theirs", "ENTITY": "team"}.items():
        monkeypatch.setenv(f"WANDB_{name}", value)
    assert list(config("wandb.mode=null").wandb.model_dump().values()) == ["disabled", "theirs", "team"]
    assert list(config("wandb.mode=offline", "wandb.project=p").wandb.model_dump().values()) == ["offline", "p", "team"]


def test_under_an_agent_a_new_and_a_reused_run_log_to_the_agents(tmp_path):
    for name in ("first", "second"):
        agent = {"WANDB_SWEEP_ID": "sweep", "WANDB_RUN_ID": name, "WANDB_MODE": "offline"}
        cli("train", *tiny("copula"), cwd=tmp_path, env=agent, check=True)
        [folder] = tmp_path.glob("outputs/runs/*/*/*/seed0")
        assert max(folder.glob("wandb/offline-run-*")).name.endswith(name)
        assert (
            json.loads(read_back(folder, "summary"))["summary"]["validation"]
            == Record.read(folder / "result.json").validation
        )


def test_jobs_do_not_inherit_the_service_of_the_sweep(tmp_path):
    """A job on another node cannot reach it. Here nothing can: it is a socket that was never made."""
    gone = {"WANDB_SERVICE": f"3-1-unix-{tmp_path}/socket"}
    cli("train", "-m", *tiny("copula"), "hydra/launcher=submitit_local", cwd=tmp_path, env=gone, check=True)
    assert "distance" in read_back(next(tmp_path.glob("outputs/runs/*/*/*/seed0")), "summary")
