"""The leaderboard's page and the site, in a browser."""

import re
from urllib.parse import unquote

import build_site
import pytest
from support import NAMES, cli, planned, runs, tiny

from stgan_bench.leaderboard.build import Leaderboard
from stgan_bench.leaderboard.page import Extras


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    build_site.build(folder := tmp_path_factory.mktemp("site"))
    return folder


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    records = [*runs("b", [10.0, 10.1], fidelity="code"), *runs("c", [9.0, 9.1]), *runs("d", [None])]
    records += [*runs("copula", [4.0], kind="baseline"), *runs("b", [1.0], data="energy", fidelity="code")]
    records += [*runs("e", [1.0], task="links", data="ucsb"), *runs(" ".join(NAMES), [2.0])]
    extras = Extras({"c": "ours"})
    Leaderboard(records).write(folder := tmp_path_factory.mktemp("small"), extras=extras)
    return folder / "leaderboard.html"


def names(page, where="#series-stocks-standard"):
    return page.locator(f"{where} tbody bdi:visible").all_inner_texts()


def test_the_published_leaderboard_and_the_manual_fit(site, inspected):
    page = inspected(site / "leaderboard" / "leaderboard.html")
    assert page.locator(".board").count() > 20
    assert "held-out" in page.locator("[popover]", has_text="coverage").first.text_content()
    page = page.context.browser.new_page(offline=True)  # the manual may ask for its own images
    for name in ("index.html", "docs/commands.html", "docs/leaderboards.html"):
        page.set_viewport_size({"width": 390, "height": 800})
        page.goto((site / name).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_every_link_on_the_site_leads_somewhere(site):
    links = [
        (file, link)
        for file in site.rglob("*.html")
        for link in re.findall(r'(?:href|src)="([^":]+)"', file.read_text(encoding="utf-8"))
    ]
    assert len(links) > 100
    for file, link in links:
        path, _, anchor = link.partition("#")
        target = file.parent / unquote(path) if path else file
        assert target.is_file(), (file.name, link)
        assert not anchor or f'id="{anchor}"' in target.read_text(encoding="utf-8"), (file.name, link)


def test_the_summary_and_the_matrix(small, inspected):
    page = inspected(small)
    summary = page.locator(".summary tr", has_text="stocks").locator("td").all_text_contents()
    assert summary == [f"{' '.join(NAMES)}2.000", "copula4.000", "ahead by 2.000 (50.0%)"]
    cells = page.locator('.matrix tr[data-model="b"] td').all_text_contents()
    assert cells == ["11.000", "410.05 ± 0.071"]
    assert page.locator("script").count() == 1


def test_filters_and_sorting_work_by_keyboard_and_stay_in_the_address(small, inspected):
    page = inspected(small)
    assert names(page) == [" ".join(NAMES), "copula", "c", "b", "d"]
    page.keyboard.press("Tab")
    page.keyboard.type("stocks")
    page.locator("#series-stocks-standard button.sort", has_text="distance").focus()
    for key in ("Enter", "Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.locator("[popover]:visible").inner_text() == "distance\nHow far. Lower is better."
    page.reload()
    assert names(page, ".board") == ["b", "c", "copula", " ".join(NAMES), "d"]
    assert page.get_by_label("Search").input_value() == "stocks"

    for view, shown in (("fidelity=ours", ["c"]), ("task=links", ["e"]), ("data=energy", ["b"]), ("q=zz", [])):
        page.goto(f"{small.as_uri()}#{view}")
        page.wait_for_function("view => location.hash.endsWith(view)", arg=view)
        page.reload()
        assert names(page, ".board") == names(page, ".matrix") == shown
    assert page.get_by_text("Nothing matches.").is_visible()


def test_headings_stay_in_view(site, page):
    page.set_viewport_size({"width": 1280, "height": 400})
    page.goto((site / "leaderboard" / "leaderboard.html").as_uri() + "#series-stocks-standard")
    box = page.locator("#series-stocks-standard .scroll")
    assert box.evaluate("box => (box.scrollTop = 200, box.scrollTop)") == 200
    assert box.locator("thead th").first.bounding_box()["y"] == pytest.approx(box.bounding_box()["y"], abs=1)


@pytest.mark.usefixtures("no_plots")
def test_a_row_links_to_its_report_unless_the_page_is_for_others(page, tmp_path):
    planned(tmp_path / "outputs", *tiny("last_value", "links")).execute()
    cli("leaderboard", cwd=tmp_path, check=True)
    page.goto((tmp_path / "outputs/leaderboards/local/leaderboard.html").as_uri())
    page.get_by_role("link", name="Report of last_value, seed 0").click()
    page.wait_for_url("**/report.html")
    assert page.title() == "last_value on toy_links"
    cli("leaderboard", "out=paper", "figures=pdf", cwd=tmp_path, check=True)
    assert "report.html" not in (tmp_path / "paper/leaderboard.html").read_text(encoding="utf-8")
    assert len(list(tmp_path.glob("paper/figures/*_samples.pdf"))) == 1
