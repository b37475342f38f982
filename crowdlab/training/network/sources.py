"""Everything that the shipped network learns from, and how often each part is drawn."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from crowdlab.simulation.clip import SimulatedClip
from crowdlab.simulation.crowd import Scenario
from crowdlab.simulation.variety import random_camera
from crowdlab.training.network import coco, shanghaitech
from crowdlab.training.network.pictures import Cutout, Picture, Pixel

_CAMVID_PEOPLE = (9, 10)
_FIRST_SIMULATED_SEED = 1_000_000


@dataclass(frozen=True)
class Source:
    pictures: list[Picture]
    share: float
    person_height_px: tuple[float, float] | None
    """A crop is scaled to make one of its people this tall. None keeps the pictures' own scale."""
    paste_chance: float
    degrade_chance: float = 0.8
    scale_spread: float = 0.05
    """Of the logarithm of a crop's scale, around the pictures' own."""


def shipped_sources(data_root: Path) -> tuple[list[Source], list[Cutout]]:
    training_images, _ = coco.split_masks(data_root / "coco/masks")
    masked = [coco.read_picture(*image) for image in training_images]
    cutouts = [
        cutout
        for picture, (_, annotations) in zip(masked, training_images, strict=True)
        for cutout in coco.cutouts(picture.image, annotations)
    ]
    sources = [
        Source([p for p in masked if len(p.heads)], 0.27, (70, 260), 0.2),
        Source([p for p in masked if not len(p.heads)], 0.08, (40, 130), 0.7),
        Source(_coco_boxes(data_root / "coco/boxes"), 0.26, (45, 220), 0.25),
        Source(_shanghaitech(data_root / "shanghaitech"), 0.29, (40, 140), 0.1),
        Source(_camvid(data_root / "camvid"), 0.07, (40, 130), 0.7),
        Source(simulated_pictures(200), 0.03, (36, 130), 0.1),
    ]
    return sources, cutouts


def _coco_boxes(folder: Path) -> list[Picture]:
    pictures = []
    for path, annotations in coco.annotated_images(folder):
        pictures.append(coco.read_picture(path, annotations))
        chance = cv2.imread(str(folder / "model_masks" / f"{path.stem}.png"), cv2.IMREAD_GRAYSCALE)
        coco.settle_unsure(pictures[-1], np.asarray(chance))
    return pictures


def _shanghaitech(folder: Path) -> list[Picture]:
    paths = sorted(folder.glob("part_B_final/train_data/images/*.jpg"))
    pictures = (shanghaitech.read_picture(path, np.load(folder / "model_boxes" / f"{path.stem}.npy")) for path in paths)
    return [picture for picture in pictures if picture]


def _camvid(folder: Path) -> list[Picture]:
    pictures = []
    for path in sorted(folder.glob("train/*.png")):
        picture = Picture.without_people(np.asarray(cv2.imread(str(path))))
        classes = np.asarray(cv2.imread(str(folder / "trainannot" / path.name), cv2.IMREAD_GRAYSCALE))
        people = np.isin(classes, _CAMVID_PEOPLE).astype(np.uint8)
        picture.pixels[cv2.dilate(people, np.ones((7, 7), np.uint8)) > 0] = Pixel.UNLABELLED
        picture.pixels[classes == _CAMVID_PEOPLE[0]] = Pixel.UNCOUNTED_PERSON  # a cyclist's label includes the bicycle
        pictures.append(picture)
    return pictures


def simulated_pictures(count: int) -> list[Picture]:
    pictures = []
    for seed in range(_FIRST_SIMULATED_SEED, _FIRST_SIMULATED_SEED + count):
        rng = np.random.default_rng(seed)
        walkers, standers, runners, pillars = rng.integers((5, 0, 0, 0), (45, 8, 10, 4)).tolist()
        scenario = Scenario(
            walkers=walkers, standers=standers, runners=runners, pillars=pillars, camera=random_camera(rng), seed=seed
        )
        frame, truth = next(SimulatedClip(scenario).with_truth())
        pixels = (truth.id_map > 0).astype(np.uint8)
        picture = Picture(
            np.asarray(frame.image), pixels, truth.heads_px, truth.people.boxes, np.ones_like(truth.heads_px)
        )
        picture.keep_people(truth.visible_share > 0.2)
        pictures.append(picture)
    return pictures
