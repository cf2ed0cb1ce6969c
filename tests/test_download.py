"""Downloads, from a server on the loopback address."""

import hashlib
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support import Heard, cli

from stgan_bench import events
from stgan_bench.errors import DataUnavailable, UserError
from stgan_bench.io.download import PublicFile

CONTENT = b"1,2\n" * 50_000
SHA256 = hashlib.sha256(CONTENT).hexdigest()


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_response(404 if self.path == "/absent" else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"/truncated": CONTENT[:1000], "/altered": CONTENT[::-1]}.get(self.path, CONTENT))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("STGAN_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Files) as running:
        running.asked = []
        running.file = lambda name: PublicFile("set/data.csv", f"http://127.0.0.1:{running.server_port}/{name}", SHA256)
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


def test_a_file_is_downloaded_once_with_progress(server):
    steps = []
    with events.listening(Heard(lambda label, done: steps.append(done))):
        assert server.file("whole").fetch().read_bytes() == CONTENT
    assert len(steps) > 2
    server.file("whole").fetch()
    assert server.asked == ["/whole"]


@pytest.mark.parametrize(
    ("name", "cause"), [("truncated", "cut short"), ("altered", "wrong sha256"), ("absent", "404")]
)
def test_a_bad_download_names_its_cause_and_leaves_no_file(server, tmp_path, name, cause):
    with pytest.raises(DataUnavailable, match=cause):
        server.file(name).fetch()
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_another_file_of_that_name_is_neither_used_nor_replaced(server, tmp_path):
    (tmp_path / "set").mkdir()
    (tmp_path / "set" / "data.csv").write_text("mine")
    with pytest.raises(UserError, match="not the published file"):
        server.file("whole").fetch()
    assert ((tmp_path / "set" / "data.csv").read_text(), server.asked) == ("mine", [])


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
