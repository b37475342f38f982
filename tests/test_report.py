import os
import shutil

import numpy as np
import pytest
from footage import read_csv
from playwright.sync_api import sync_playwright

from crowdlab.outputs.figures import chart


@pytest.fixture(scope="module")
def visit(panic_run):
    browser_path = shutil.which("chromium")
    if not browser_path and not os.environ.get("CI"):
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser_path).new_page(offline=True)
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((panic_run / "report.html").as_uri())
        page.wait_for_function("document.querySelector('video').readyState >= 2")
        yield page, requests, errors


def test_page_shows_everything_offline(visit):
    page, requests, errors = visit
    assert page.eval_on_selector_all("polyline", "lines => lines.map(line => line.getBBox().height > 10)") == [True] * 2
    widths = page.eval_on_selector_all(".event img, #heat-map, #trajectories", "all => all.map(i => i.naturalWidth)")
    assert widths == [320, 800, 800]
    assert all(url.startswith(("file:", "data:")) for url in requests)
    assert errors == []


def test_a_file_name_stays_text(visit, panic_video):
    assert visit[0].inner_text("h1") == panic_video.name


def test_thumbnail_and_chart_seek_the_video(visit, panic_run):
    page, (event,) = visit[0], read_csv(panic_run / "events.csv")
    page.click(".event img")
    assert page.evaluate("document.querySelector('video').currentTime") == pytest.approx(
        float(event["start_s"]), abs=0.01
    )
    page.click("svg")
    assert page.evaluate("document.querySelector('video').currentTime") == pytest.approx(3.5, abs=0.1)


def test_a_long_chart_is_small_and_keeps_its_peak():
    values = np.zeros(500_000)
    values[123_457] = 1
    points = chart(np.arange(len(values)) / 25, values, 20_000).points.split()
    assert len(points) <= 2000
    assert sum(point.endswith(",0.0") for point in points) == 1
