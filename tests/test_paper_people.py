"""The paper's stages from silhouettes to tracks, on drawn masks."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from footage import blind_frame, people_at
from hypothesis import given
from hypothesis import strategies as st

from crowdlab.assembly import settings_from, stage_from
from crowdlab.benchmarks.files import read_mat
from crowdlab.counting.clusters import split_particles
from crowdlab.geometry.person_size import PersonSize, PersonSizeLearner
from crowdlab.geometry.silhouettes import as_people, silhouettes_of
from crowdlab.records import Frame, People, Sighting
from crowdlab.silhouettes.attraction import attraction_force
from crowdlab.silhouettes.star_skeleton import StarSkeleton
from crowdlab.tracking.templates import match_template
from crowdlab.training.network.point_labels import equal_area_silhouettes

PAPER = settings_from(["method=paper"])
SHAPE = (200, 400, 3)
TEXTURE = cv2.GaussianBlur(np.random.default_rng(0).integers(0, 256, (60, 24), np.uint8), (0, 0), 1.5)


def sighting_of(mask):
    logits = np.float32(mask > 0) - 0.5
    return Sighting(as_people(silhouettes_of(logits, mask.shape)), logits)


def stick_figure(x, stride):
    """100 px tall, with the hips at (x, 100) and the feet `stride` to either side."""
    mask = np.zeros(SHAPE[:2], np.uint8)
    for end, width in (((x, 56), 14), ((x - stride, 147), 6), ((x + stride, 147), 6)):
        cv2.line(mask, (round(x), 100), np.round(end).astype(int).tolist(), 1, width)
    return mask


def blocks(*boxes):
    mask = np.zeros(SHAPE[:2], np.uint8)
    for x1, y1, x2, y2 in np.round(boxes).astype(int):
        mask[y1:y2, x1:x2] = 1
    return mask


def verified(masks, fps, *overrides):
    verifier, image = (
        stage_from(settings_from(["method=paper", *overrides]), "verifier"),
        np.zeros((*masks[0].shape, 3)),
    )
    return [len(verifier.verify(Frame(i + 1, i / fps, image), sighting_of(mask))) for i, mask in enumerate(masks)]


@pytest.mark.parametrize("stride", [0, 15, 30])
def test_star_skeleton_finds_head_and_feet(stride):
    (silhouette,) = silhouettes_of(sighting_of(stick_figure(100, stride)).mask_logits, SHAPE)
    skeleton = StarSkeleton.of(centre=silhouette.centre_px, contour=silhouette.contour_px)
    between_legs_deg = 2 * np.degrees(np.arctan2(stride, 147 - silhouette.centre_px[1]))
    assert skeleton.angles_deg == pytest.approx([0, between_legs_deg, 0], abs=4)


def test_angles_have_their_signs():
    skeleton = StarSkeleton(np.zeros(2), np.array([1, -1]), np.array([[-1, 1], [0, 2]]))
    assert skeleton.angles_deg == pytest.approx([45, 45, 45])


@given(st.floats(0.5, 20))
def test_force_is_the_same_at_any_distance(scale):
    force = attraction_force(area_px=30 * 100 * scale**2, distance_px=50 * scale, speeds=np.array([2.0, 2.0]))
    assert force == pytest.approx(0.3 * 2**2)


@pytest.mark.parametrize(
    ("speed", "swing", "kept"), [(0.8, 20, 1), (2.2, 0, 0), (0, 0, 0)], ids=["walker", "rider", "still"]
)
def test_only_a_walker_passes(speed, swing, kept):
    masks = [stick_figure(40 + 10 * speed * i, 4 + swing * abs(np.sin(0.6 * i))) for i in range(14)]
    assert verified(masks, 10)[:3] == [1] * 3
    assert verified(masks, 10)[-5:] == [kept] * 5


def test_the_skeleton_decides_when_the_force_is_in_doubt():
    doubt = "verifier.walking_force=0", "verifier.riding_force=0.3"
    clips = ([stick_figure(40 + 9 * i, 10 + swing * np.sin(0.9 * i)) for i in range(14)] for swing in (10, 0))
    assert [verified(masks, 10, *doubt)[-1] for masks in clips] == [1, 0]


def test_weizmann_walkers_are_kept_and_a_gliding_copy_is_not(real_root):
    sequences = read_mat(real_root / "weizmann/original_masks.mat")["original_masks"]
    walks = [list(np.moveaxis(masks, 2, 0)) for name, masks in sequences.items() if "walk" in name]
    assert np.mean([kept > 0 for masks in walks for kept in verified(masks, 25)]) > 0.97
    middle = walks[0][len(walks[0]) // 2]
    assert verified([np.roll(middle, 7 * (i - 6), axis=1) for i in range(12)], 25)[-1] == 0


@pytest.mark.parametrize("people", [1, 2, 3, 7, 30])
def test_a_row_of_people_is_counted_and_split(people):
    splitter = stage_from(PAPER, "splitter", size=PersonSize(np.sqrt(12 * 40), 0))
    sighting = sighting_of(blocks((10, 50, 10 + 12 * people, 90), (390, 5, 394, 10)))
    found = splitter.split(Frame(1, 0, np.zeros(SHAPE)), sighting, sighting.people)
    assert np.sort(found.centres_px[:, 0]) == pytest.approx(16 + 12 * np.arange(people), abs=4)


def test_size_is_learned_from_lone_people_so_a_far_pair_is_two_and_a_near_giant_one():
    def person(x, row, abreast=1):
        return x, row - 0.25 * row, x + 0.15 * row * abreast, row + 0.25 * row

    learner = PersonSizeLearner()
    size = learner.update(
        silhouettes_of(sighting_of(blocks(*(person(35 * n, 30 + 12 * n) for n in range(1, 11)))).mask_logits, SHAPE)
    )
    far_pair, near = silhouettes_of(sighting_of(blocks(person(20, 50, 2), person(200, 150))).mask_logits, SHAPE)
    assert far_pair.area_px < near.area_px
    assert (size.people_in(far_pair), size.people_in(near)) == pytest.approx((2, 1), rel=0.15)


def test_a_crowd_with_nobody_alone_is_not_one_person():
    sighting = sighting_of(blocks((0, 50, 400, 200)))
    sighting = replace(sighting, density=np.full((10, 10), 0.6))
    assert len(stage_from(PAPER, "splitter").split(Frame(1, 0, np.zeros(SHAPE)), sighting, sighting.people)) == 60


def test_splitting_leaves_the_global_generator_alone():
    particles, before = np.argwhere(np.ones((9, 30))).astype(float), str(np.random.get_state())  # noqa: NPY002
    assert set(split_particles(particles, np.ones(270), 3)) == {0, 1, 2}
    assert str(np.random.get_state()) == before  # noqa: NPY002


def test_training_silhouettes_give_everyone_the_same_area():
    apart, merged = (people_at((100, 150), (100 + gap, 150)) for gap in (100, 4))
    areas = [equal_area_silhouettes(people, np.zeros(SHAPE[:2])).sum() for people in (apart, merged)]
    assert areas == pytest.approx([2 * 0.13 * 100**2] * 2, rel=0.02)


def tracked(seen):
    """The ids reported when one person is detected on the frames marked x, after an empty first frame."""
    tracker = stage_from(PAPER, "tracker")
    people = [people_at(*[(100 + 3 * i, 150)] * (mark == "x")) for i, mark in enumerate("." + seen)]
    return "".join(str(*tracker.update(blind_frame(i, 10), p).ids) or "." for i, p in enumerate(people))[1:]


@pytest.mark.parametrize(
    ("seen", "ids"),
    [("xxxx", "..11"), ("xx.xxx", ".....1"), ("xxx.....x", "..1.....1"), ("xxx......xxx", "..1........2")],
)
def test_lifetimes_are_three_and_five_frames(seen, ids):
    assert tracked(seen) == ids


def picture_with_texture(x):
    grey = np.full(SHAPE[:2], 128, np.uint8)
    grey[50:110, x : x + 24] = TEXTURE
    return grey


@given(st.integers(-20, 20))
def test_a_template_is_found_in_other_light(shift):
    box, later = np.array([100.0, 50, 124, 110]), picture_with_texture(100 + shift) // 2 + 20
    found, correlation = match_template(earlier=picture_with_texture(100), later=later, box=box, reach=0.5)
    assert found == pytest.approx(box + (shift, 0, shift, 0), abs=1.5)
    assert correlation > 0.7


def test_a_template_bridges_five_missed_detections_and_no_more():
    tracker, lefts = stage_from(PAPER, "tracker"), []
    for i in range(8):
        frame = Frame(i + 1, i / 10, cv2.cvtColor(picture_with_texture(100 + 5 * i), cv2.COLOR_GRAY2BGR))
        lefts += (
            tracker.update(frame, People([[100, 50, 124, 110]], [1]) if i == 0 else People.nobody())
            .boxes[:, 0]
            .tolist()
        )
    assert lefts == pytest.approx([100, 105, 110, 115, 120, 125], abs=2)
