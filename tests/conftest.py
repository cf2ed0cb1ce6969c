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


@pytest.fixture(scope="module")
def inspected(page):
    """`inspected(file)` opens it on a phone and a desktop, light and dark, and leaves it open."""
    faults = []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url[:80]))

    def inspect(file):
        for width in (390, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            page.goto("about:blank")
            page.goto(file.as_uri())
            for scheme, is_light in (("light", True), ("dark", False)):
                page.emulate_media(color_scheme=scheme)
                assert page.evaluate("document.documentElement.scrollWidth") <= width
                assert ("255" in page.evaluate("getComputedStyle(document.body).backgroundColor")) == is_light
            assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
            if width == 390:
                assert not page.evaluate(
                    "[...document.querySelectorAll('.scroll')].filter(box => box.scrollWidth > box.clientWidth + 1)"
                    ".map(box => box.innerText.slice(0, 80))"
                )
        assert not faults
        return page

    return inspect
