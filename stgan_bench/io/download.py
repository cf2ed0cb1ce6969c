"""Public files, pinned by URL and hash, kept in the data folder."""

import hashlib
import os
import time
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from stgan_bench import events
from stgan_bench.errors import DataUnavailable, UserError
from stgan_bench.io.atomic import writing

TIMEOUT_SECONDS = (4, 20)  # to connect, and between two packets
PAUSES = (0.5, 2.0)  # seconds before each further try


def data_folder() -> Path:
    return Path(os.environ.get("STGAN_DATA_DIR") or platformdirs.user_cache_dir("stgan-bench")).expanduser()


@dataclass(frozen=True)
class PublicFile:
    path: str  # inside the data folder
    url: str
    sha256: str

    def fetch(self) -> Path:
        """The file, downloaded if it is absent. One that is present is never written to."""
        target = data_folder() / self.path
        if not target.exists():
            try:
                download(self.url, target, self.sha256)
            except (OSError, ValueError) as error:
                raise unavailable(self.url, target, error) from error
        with target.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != self.sha256:
                raise UserError(
                    f"{target} is not the published file: its sha256 differs. "
                    f"Move it away to have it downloaded, or replace it with {self.url}"
                )
        return target


def download(url: str, target: Path, sha256: str | None = None) -> None:
    """The target appears whole or not at all. A broken connection or a busy server is tried again."""
    import requests

    for pause in (*PAUSES, None):
        try:
            with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response, writing(target) as file:
                response.raise_for_status()
                digest, size = hashlib.sha256(), int(response.headers.get("Content-Length", 0)) // 1024
                for chunk in response.iter_content(2**16):
                    file.write(chunk)
                    digest.update(chunk)
                    done = file.tell() // 1024  # a compressed transfer delivers more than its stated length
                    events.progress(target.name, done, max(size, done + 1))
                events.progress(target.name, size, size)
                if sha256 not in (None, digest.hexdigest()):
                    raise ValueError("wrong sha256")
            return
        except requests.RequestException as error:
            status = 500 if error.response is None else error.response.status_code
            if pause is None or (status < 500 and status != 429):
                raise
            time.sleep(pause)


def unavailable(url: str, target: Path, error: Exception) -> DataUnavailable:
    import requests

    if isinstance(error, requests.HTTPError) and error.response is not None:
        cause = f"the server answered {error.response.status_code}"
    elif isinstance(error, requests.exceptions.ChunkedEncodingError):
        cause = "the download was cut short"
    elif isinstance(error, requests.RequestException):
        cause = "no connection"
    elif isinstance(error, OSError):
        cause = f"{error.strerror} in the data folder, which STGAN_DATA_DIR sets"
    else:
        cause = "what arrived has the wrong sha256"
    return DataUnavailable(f"Could not download {target.name}: {cause}. Save {url} as {target}")
