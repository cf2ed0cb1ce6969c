import os
from pathlib import Path

import pytest
import torch

os.environ.update(WANDB_ERROR_REPORTING="false", WANDB_MODE="offline", NO_PROXY="127.0.0.1")
os.environ.pop("WANDB_API_KEY", None)
torch.set_num_threads(1)
pytest.register_assert_rewrite("support")


@pytest.fixture(scope="session", autouse=True)
def _wandb_writes_nowhere_else(tmp_path_factory):
    home = tmp_path_factory.mktemp("wandb")
    for name in ("CACHE", "CONFIG", "DATA"):
        os.environ[f"WANDB_{name}_DIR"] = str(home)
    os.environ["NETRC"] = str(home / "netrc")


@pytest.fixture(scope="session")
def public():
    """`public("stocks/stock_data.csv")` is that file. No test downloads one."""
    from support import skip_unless

    from stgan_bench.io.download import data_folder

    def find(name) -> Path:
        path = data_folder() / name
        skip_unless(path.exists(), f"{name} is not in STGAN_DATA_DIR")
        return path

    return find


@pytest.fixture
def no_plots(monkeypatch):
    """Drawing takes most of a tiny run's time, and has tests of its own."""
    monkeypatch.setattr("stgan_bench.runner.report.chain", lambda *plots: [])


@pytest.fixture(scope="module")
def page():
    import shutil

    from playwright.sync_api import sync_playwright
    from support import skip_unless

    browser = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    skip_unless(browser, "no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=browser).new_page(offline=True)
