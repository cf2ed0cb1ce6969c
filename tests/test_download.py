"""Downloads, from a server on the loopback address."""

import hashlib
import socket

import pytest
from support import Heard, cli, serving

from stgan_bench import events
from stgan_bench.errors import DataUnavailable, UserError
from stgan_bench.io.download import PublicFile

CONTENT = b"1,2\n" * 50_000
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def served(tmp_path, monkeypatch):
    monkeypatch.setenv("STGAN_DATA_DIR", str(tmp_path))
    files = {"/whole": CONTENT, "/truncated": CONTENT, "/altered": CONTENT[::-1]}
    with serving(files, cut_short=["/truncated"]) as url:
        yield lambda name: PublicFile("set/data.csv", f"{url}/{name}", SHA256)


def test_a_file_is_downloaded_once_with_progress(served):
    steps = []
    with events.listening(Heard(lambda label, done: steps.append(done))):
        assert served("whole").fetch().read_bytes() == CONTENT
    assert len(steps) > 2
    assert served("absent").fetch().read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("name", "cause"), [("truncated", "cut short"), ("altered", "wrong sha256"), ("absent", "404")]
)
def test_a_bad_download_names_its_cause_and_leaves_no_file(served, tmp_path, name, cause):
    with pytest.raises(DataUnavailable, match=cause):
        served(name).fetch()
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_another_file_of_that_name_is_neither_used_nor_replaced(served, tmp_path):
    (tmp_path / "set").mkdir()
    (tmp_path / "set" / "data.csv").write_text("mine")
    with pytest.raises(UserError, match="not the published file"):
        served("whole").fetch()
    assert (tmp_path / "set" / "data.csv").read_text() == "mine"


def test_with_no_network_it_says_which_file_goes_where(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # ours, and not listening
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/energy.csv"
        environment = {"STGAN_DATA_DIR": str(tmp_path / "data"), "NO_PROXY": "127.0.0.1"}
        result = cli("train", "model=gtgan", "data=energy", f"data.file.url={url}", cwd=tmp_path, env=environment)
    assert result.returncode == 1
    assert result.stderr.splitlines() == [
        "Error: Could not download energydata_complete.csv: no connection. "
        f"Save {url} as {tmp_path / 'data' / 'energy' / 'energydata_complete.csv'}",
        "This needs no download: stgan-bench train model=gtgan data=goog",
    ]
    assert not (tmp_path / "outputs").exists()


def test_a_busy_server_is_asked_again_and_others_may_read_the_file(tmp_path, monkeypatch):
    monkeypatch.setenv("STGAN_DATA_DIR", str(tmp_path))
    (tmp_path / "ordinary").touch()
    with serving({"/whole": CONTENT}, busy=2) as url:
        file = PublicFile("data.csv", f"{url}/whole", SHA256).fetch()
    assert file.stat().st_mode == (tmp_path / "ordinary").stat().st_mode
