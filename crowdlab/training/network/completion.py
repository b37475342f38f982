"""Turns a user's labels into training pictures, filling in whatever their format leaves out.

The network has four outputs, and one that nothing teaches would fade. So the starting network supplies the rest:
silhouettes for boxes, sizes for points, and people for masks.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np

from crowdlab.errors import InputError
from crowdlab.geometry import particles
from crowdlab.geometry.boxes import HEAD_DROP, around_points, from_corner_and_size, holds, iou, paint_box, points_in
from crowdlab.geometry.perspective import heights_by_row
from crowdlab.geometry.resizing import resize, scaled_size_px
from crowdlab.labels.marks import IGNORE, PERSON, FrameLabels, as_people
from crowdlab.records import Frame, People, Sighting
from crowdlab.scene import Scene
from crowdlab.segmentation.working_scale import WorkingScale
from crowdlab.training.network.pictures import Cutout, Picture, Pixel, centred_on, head_in, paint_chest

_SURE_SCORE = 0.35
_ENOUGH_EXAMPLES = 15
_POINT_TRUST = 0.5
_BODY_LOGIT, _BACKGROUND_LOGIT = 0.0, -1.5
_MIN_FILL = 0.15
_MIN_CUTOUT_PX = 56


@dataclass(frozen=True)
class _Seen:
    """A labelled frame, at the working scale."""

    image: np.ndarray
    labels: FrameLabels
    shape: tuple[int, ...]
    """Of the source."""
    sighting: Sighting | None

    @property
    def scales(self) -> np.ndarray:
        return np.tile(np.divide(self.image.shape[1::-1], self.shape[::-1]), 2)

    def resized(self, plane: np.ndarray) -> np.ndarray:
        return cv2.resize(plane.astype(np.uint8), self.image.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)


@dataclass
class Completion:
    look: Callable[[np.ndarray, float], Sighting] | None
    """The starting network, on a picture at a scale. None for a bare encoder."""
    scene: Scene
    point_drop: float
    person_height_px: float | None
    cutouts: list[Cutout] = field(default_factory=list)

    def pictures(self, frames: Iterable[tuple[Frame, FrameLabels]], working_scale: WorkingScale) -> Iterator[Picture]:
        """Of one clip. People who stand alone are added to `cutouts`."""
        seen = [self._see(frame, labels, working_scale) for frame, labels in frames]
        for one in seen:
            yield self._picture(one, self._people(one, seen))

    def _see(self, frame: Frame, labels: FrameLabels, working_scale: WorkingScale) -> _Seen:
        image = np.asarray(frame.image)
        known = self._with_given_size(as_people(labels.marks)) if labels.is_counted else _blobs(labels, image.shape)

        def survey(scale: float) -> Sighting:
            is_sized = labels.is_counted and known.heights_px.all()
            return self.look(image, scale) if self.look and not is_sized else Sighting(known)

        scale = working_scale.choose(image.shape, survey)
        small = resize(image, scaled_size_px(image.shape, scale))
        return _Seen(small, labels, image.shape[:2], self.look(image, scale) if self.look else None)

    def _with_given_size(self, people: People) -> People:
        if self.person_height_px:
            points_px = people.centres_px[is_point := people.heights_px == 0]
            heights_px = np.full(len(points_px), self.person_height_px)
            people.boxes[is_point] = around_points(points_px, heights_px, self.point_drop)
        return people

    def _people(self, seen: _Seen, clip: list[_Seen]) -> People:
        """Everyone's box, in source pixels. The score is the trust in it."""
        if not seen.labels.is_counted:
            return _people_on_mask(seen)
        people = as_people(seen.labels.marks)
        people.scores[people.heights_px == 0] = _POINT_TRUST
        if (is_point := (people := self._with_given_size(people)).heights_px == 0).any():
            alike = [other for other in clip if other.shape == seen.shape][:: 1 + len(clip) // 40]
            examples = _whole_people(seen)
            if len(examples) < _ENOUGH_EXAMPLES:
                examples = np.concatenate([examples, *map(_whole_people, alike)])
            if not len(examples):
                raise InputError("Points do not say how tall people are; give their usual person_height_px=.")
            points_px, rows = people.centres_px[is_point], points_in(examples, self.point_drop)[:, 1]
            heights_px = heights_by_row(rows, examples[:, 3] - examples[:, 1], points_px[:, 1])
            people.boxes[is_point] = around_points(points_px, heights_px, self.point_drop)
        return people

    def _picture(self, seen: _Seen, people: People) -> Picture:
        picture, roles = Picture.without_people(seen.image), seen.labels.pixel_roles(seen.shape)
        boxes, marks = people.boxes * seen.scales, seen.labels.marks
        guess = cv2.resize(np.asarray(seen.sighting.mask_logits), seen.image.shape[1::-1]) if seen.sighting else None
        outlines = [mark.outline and seen.resized(mark.outline(seen.shape)) > 0 for mark in marks]
        for box, trust, outline in zip(boxes, people.scores, outlines or [None] * len(boxes), strict=True):
            head = head_in(box) if trust == 1 else points_in(box, HEAD_DROP)
            picture.add_person(head if outline is None else centred_on(outline, head), box)
            is_cut = abs(box[3] - len(seen.image)) < 3 * seen.scales[1]
            picture.trust_if_whole(box[3] - box[1] > 1.8 * (box[2] - box[0]) and not is_cut)
            picture.box_trust[-1] *= trust

        if roles is None:
            _guess_pixels(picture, guess, people.scores)
            for outline in (outline for outline in outlines if outline is not None):
                picture.pixels[outline] = Pixel.PERSON
        else:
            _paint_roles(picture, seen.resized(roles), is_counted=seen.labels.is_counted)
        for box in seen.labels.ignored:
            unknown = np.zeros_like(picture.pixels)
            paint_box(unknown, box * seen.scales, Pixel.UNLABELLED)
            picture.pixels[(unknown > 0) & (picture.pixels != Pixel.PERSON)] = Pixel.UNLABELLED
        if self.scene.ignore:
            hidden = seen.resized(self.scene.ignored_pixels(seen.shape)) > 0
            picture.pixels[hidden] = Pixel.BACKGROUND
            picture.keep_people(~self.scene.ignores(picture.heads / seen.scales[:2]))
        self.cutouts += _cutouts(picture)
        return picture


def _whole_people(seen: _Seen) -> np.ndarray:
    """The boxes that show how tall people are: the labelled ones, and the network's surest."""
    boxes = as_people(seen.labels.marks).boxes
    if seen.sighting:
        boxes = np.vstack([boxes, seen.sighting.people.boxes[seen.sighting.people.scores > _SURE_SCORE]])
    return boxes[boxes[:, 3] - boxes[:, 1] > 1.8 * (boxes[:, 2] - boxes[:, 0])]


def _blobs(labels: FrameLabels, shape: tuple[int, ...]) -> People:
    """The blobs of a mask that are shaped like one person."""
    stats = cv2.connectedComponentsWithStats((np.asarray(labels.pixel_roles(shape)) == PERSON).view(np.uint8))[2][1:]
    boxes = from_corner_and_size(stats[(stats[:, 3] > 1.8 * stats[:, 2]) & (stats[:, 3] >= 8), :4])
    return People(boxes, np.ones(len(boxes)))


def _people_on_mask(seen: _Seen) -> People:
    blobs = _blobs(seen.labels, seen.shape)
    if not seen.sighting:
        return blobs
    found, is_person = seen.sighting.people, np.asarray(seen.labels.pixel_roles(seen.shape)) == PERSON
    chests = particles.sample(is_person.astype(np.float32), found.boxes, seen.shape)[:, 1:12, 2:6]
    found = found[(found.scores > 0.25) & (chests.mean(axis=(1, 2)) > 0.5)]
    missed = blobs[holds(blobs.boxes, points_in(found.boxes, 0.2)).sum(axis=1) == 0]
    return People(np.vstack([found.boxes, missed.boxes]), np.ones(len(found) + len(missed)))


def _paint_roles(picture: Picture, roles: np.ndarray, *, is_counted: bool) -> None:
    boxed = np.zeros_like(roles)
    for box in picture.boxes:
        paint_box(boxed, box + 0.08 * (box[3] - box[1]) * np.array([-1, -1, 1, 1]), Pixel.PERSON)
    picture.pixels[roles == IGNORE] = Pixel.UNLABELLED
    picture.pixels[roles == PERSON] = Pixel.PERSON if is_counted else Pixel.UNCOUNTED_PERSON
    picture.pixels[(roles == PERSON) & (boxed > 0)] = Pixel.PERSON


def _guess_pixels(picture: Picture, logits: np.ndarray | None, trusts: np.ndarray) -> None:
    """Outside the boxes all is background. Inside, the starting network decides where it is sure."""
    pixels, heights_px = picture.pixels, picture.boxes[:, 3] - picture.boxes[:, 1]
    if (trusts < 1).any():
        pixels[: round(heights_px.min())] = Pixel.UNSURE  # legs whose heads are above the picture
    for box, margin_px in zip(picture.boxes, (1.15 - trusts) * 0.15 * heights_px, strict=True):
        paint_box(pixels, box + margin_px * np.array([-1, -0.3, 1, 1]), Pixel.UNSURE)
    fills = np.zeros(len(trusts))
    if logits is not None:
        fills = (particles.sample(logits, picture.boxes, logits.shape) > _BODY_LOGIT).mean(axis=(1, 2))
        settled = pixels.copy()
        for box in picture.boxes[fills < _MIN_FILL]:  # the network missed these, and knows nothing of their outlines
            paint_box(settled, box, Pixel.BACKGROUND)
        pixels[(settled > 0) & (logits > _BODY_LOGIT)] = Pixel.PERSON
        pixels[(settled > 0) & (logits < _BACKGROUND_LOGIT)] = Pixel.BACKGROUND
    for head, height_px, trust in zip(
        *(a[fills < _MIN_FILL] for a in (picture.heads, heights_px, trusts)), strict=True
    ):
        paint_chest(pixels, head, head + (0, 0.4 * trust * height_px), height_px)


def _cutouts(picture: Picture) -> list[Cutout]:
    is_alone = ((iou(picture.boxes, picture.boxes) > 0).sum(axis=1) == 1) & (picture.box_trust[:, 1] > 0)
    is_person = picture.pixels == Pixel.PERSON
    return [c for box in picture.boxes[is_alone] if (c := Cutout.of(picture.image, is_person, box, _MIN_CUTOUT_PX))]
