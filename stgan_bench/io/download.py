"""Public files, pinned by URL and hash, kept in the data folder."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs
import pooch

from stgan_bench import events
from stgan_bench.errors import DataUnavailable, UserError

TIMEOUT_SECONDS = (4, 20)  # to connect, and between two packets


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
            self._download(target)
        elif pooch.file_hash(str(target)) != self.sha256:
            raise UserError(
                f"{target} is not the published file: its sha256 differs. "
                f"Move it away to have it downloaded, or replace it with {self.url}"
            )
        return target

    def _download(self, target: Path) -> None:
        pooch.get_logger().setLevel(logging.WARNING)
        downloader = pooch.HTTPDownloader(_Bar(target.name), chunk_size=2**16, timeout=TIMEOUT_SECONDS)
        try:
            pooch.retrieve(self.url, self.sha256, target.name, target.parent, downloader=downloader)
        except (OSError, ValueError) as error:
            raise unavailable(self.url, target, error) from error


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


@dataclass
class _Bar:
    """The part of tqdm's interface that pooch calls."""

    label: str
    total: int = 0
    done: int = 0

    def update(self, size: int) -> None:
        self.done += size
        # A compressed transfer delivers more than its stated length.
        events.progress(self.label, self.done // 1024, max(self.total, self.done + 1024) // 1024)

    def reset(self) -> None:
        pass

    def close(self) -> None:
        events.progress(self.label, self.total // 1024, self.total // 1024)
