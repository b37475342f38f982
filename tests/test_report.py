import os
import shutil

import numpy as np
import pytest
from footage import alarms_in, read_csv
from playwright.sync_api import sync_playwright

from crowdlab.outputs.figures import chart
from crowdlab.scene import read_scene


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


def test_page_shows_everything_offline(visit, panic_run):
    page, requests, errors = visit
    assert page.eval_on_selector_all("polyline", "lines => lines.map(line => line.getBBox().height > 10)") == [True] * 2
    widths = page.eval_on_selector_all(".event img, #heat-map, #trajectories", "all => all.map(i => i.naturalWidth)")
    assert widths == [320] * len(read_csv(panic_run / "events.csv")) + [800, 800]
    assert all(url.startswith(("file:", "data:")) for url in requests)
    assert errors == []


def test_a_file_name_stays_text(visit, panic_video):
    assert visit[0].inner_text("h1") == panic_video.name


def test_thumbnail_and_chart_seek_the_video(visit, panic_run):
    page, (event,) = visit[0], alarms_in(panic_run)
    page.click(".event img")
    assert page.evaluate("document.querySelector('video').currentTime") == pytest.approx(
        float(event["start_s"]), abs=0.01
    )
    page.click(".chart svg")
    assert page.evaluate("document.querySelector('video').currentTime") == pytest.approx(3.5, abs=0.1)


def test_clicks_make_a_scene_file(visit, tmp_path):
    page = visit[0]

    def click(*points_px):
        page.locator("#canvas").scroll_into_view_if_needed()
        box = page.locator("#canvas image").bounding_box()
        for x, y in points_px:
            page.mouse.click(box["x"] + x * box["width"] / 480, box["y"] + y * box["height"] / 360)

    corners = [[40, 100], [400, 100], [420, 300], [20, 300]]
    page.fill("#name", name := 'desk: "</textarea>", é')
    page.check("#restricted")
    page.fill("#limit", "3")
    click(*corners)
    page.click("#finish")
    page.select_option("#kind", "lines")
    click(*corners[:2])
    page.select_option("#kind", "ground")
    page.fill("#across", "8")
    page.fill("#along", "5")
    click(*corners)
    page.evaluate("() => { document.oncopy = event => { window.copied = event.target.value } }")
    page.click("#copy")
    (tmp_path / "scene.yaml").write_text(page.evaluate("window.copied"), encoding="utf-8")
    scene = read_scene(tmp_path / "scene.yaml")
    assert [(zone.name, zone.restricted, zone.max_people) for zone in scene.zones] == [(name, True, 3)]
    assert np.abs(scene.zones[0].polygon - corners).max() <= 1
    assert np.abs(scene.lines[0].ends - corners[:2]).max() <= 1
    assert scene.ground.area_m2(scene.zones[0].polygon) == pytest.approx(40, rel=0.02)


def test_a_long_chart_is_small_and_keeps_its_peak():
    values = np.zeros(500_000)
    values[123_457] = 1
    points = chart(np.arange(len(values)) / 25, values, 20_000).points.split()
    assert len(points) <= 2000
    assert sum(point.endswith(",0.0") for point in points) == 1
