import numpy as np
import pytest
from footage import people_at

from crowdlab import Frame, InputError
from crowdlab.records import Sighting
from crowdlab.scene import read_scene

CORNER = "ignore: [[[0, 0], [49, 0], [49, 49], [0, 49]]]\n"
SQUARE = [[0, 0], [9, 0], [9, 9], [0, 9]]


def scene_from(tmp_path, text, encoding="utf-8"):
    (tmp_path / "scene.yaml").write_bytes(text.encode(encoding))
    return read_scene(tmp_path / "scene.yaml")


@pytest.mark.parametrize(
    ("text", "encoding"), [(CORNER, "utf-8"), (CORNER.replace("\n", "\r\n"), "utf-8-sig"), (CORNER.title(), "utf-16")]
)
def test_ignored_pixels_are_blanked_in_a_copy(tmp_path, text, encoding):
    frame = Frame(1, 0, np.zeros((100, 100, 3), np.uint8))
    changed = scene_from(tmp_path, text, encoding).blank(frame).image.any(axis=2)
    assert changed[:50, :50].all()
    assert changed.sum() == 50 * 50
    assert not frame.image.any()


def test_overlapping_regions_are_both_ignored(tmp_path):
    scene = scene_from(tmp_path, "ignore: [&a [[0, 0], [9, 0], [9, 9], [0, 9]], *a]")
    assert scene.blank(Frame(1, 0, np.zeros((10, 10, 3), np.uint8))).image.all()


def test_people_and_density_in_ignored_regions_are_dropped(tmp_path):
    ones = np.ones((10, 10), np.float32)
    sighting = Sighting(people_at((20, 40), (80, 40), height=30), ones, ones)
    kept = scene_from(tmp_path, CORNER).without_ignored(Frame(1, 0, np.zeros((100, 100, 3), np.uint8)), sighting)
    assert kept.people.feet_px.tolist() == [[80, 40]]
    assert kept.density.sum() == (kept.mask_logits > 0).sum() == 75


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ignor: []", "did you mean 'ignore'"),
        ("ignore: [[[0, 0], [1, 1]]]", "item 1 must be a polygon"),
        ("ignore: [[0, 0], [1, 1], [2, 0]]", "item 1 must be a polygon"),
        ("ignore: [[[0, 0], [1, .nan], [2, 0]]]", "item 1 must be a polygon"),
        ("ignore: [[", "not valid YAML"),
        ("just words", "must hold keys"),
        ("version: 2", "version 1"),
        ("zones: {a: {polygon: [[0, 0], [9, 9]]}}", "'zones.a.polygon' must be a polygon of three"),
        ("zones: {a: [[0, 0], [9, 9], [9, 0], [0, 9]]}", "'zones.a.polygon' crosses itself"),
        ("zones: {a: [[0, 0], [1, 1], [2, 2]]}", "no area"),
        (
            f"zones: {{a: {{polygon: {SQUARE}, restrictd: true}}}}",
            "'restrictd' in 'zones.a'; did you mean 'restricted'",
        ),
        (f"zones: {{a: {{polygon: {SQUARE}, restricted: maybe}}}}", "'zones.a.restricted' must be true or false"),
        (f"zones: {{a: {{polygon: {SQUARE}, max_people: -1}}}}", "'zones.a.max_people'"),
        (f"zones:\n  a: {SQUARE}\n  A: {SQUARE}", "line 3 .* given twice"),
        (f"zones: [{SQUARE}]", "'zones' must give each one a name"),
        ("lines: {a: [[0, 0], [0, 0]]}", "'lines.a' must be two different"),
        (f"ground: {{pixels: {SQUARE}, meters: {SQUARE}}}", "did you mean 'metres'"),
        (
            f"ground: {{pixels: {SQUARE}, metres: [[0, 0], [1, 0], [2, 0], [0, 1]]}}",
            "'ground.metres' needs four points",
        ),
        (f"ground: {{pixels: {SQUARE}, metres: [[0, 0], [9, 9], [9, 0], [0, 9]]}}", "same order"),
        pytest.param("#" * 1_000_001, "too large", id="huge"),
    ],
)
def test_wrong_scene_names_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        scene_from(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "key"),
    [
        (f"zones: {{a: {SQUARE}}}", "zones.a.polygon"),
        ("lines: {b: [[0, 0], [9, 1]]}", "lines.b"),
        (f"ground: {{pixels: {SQUARE}, metres: {SQUARE}}}", "ground.pixels"),
    ],
)
def test_points_outside_the_frame_are_refused(tmp_path, text, key):
    scene = scene_from(tmp_path, text)
    scene.check_fits(Frame(1, 0, np.zeros((9, 9, 3), np.uint8)))
    with pytest.raises(InputError, match=f"'{key}' has the point .* outside the 8x9 frame"):
        scene.check_fits(Frame(1, 0, np.zeros((9, 8, 3), np.uint8)))
