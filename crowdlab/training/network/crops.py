"""An endless, repeatable supply of augmented training crops."""

from collections.abc import Sequence

import cv2
import numpy as np
from torch.utils.data import Dataset

from crowdlab.training.network.degrading import degrade
from crowdlab.training.network.pasting import paste_crowd
from crowdlab.training.network.pictures import USUAL_HEIGHT_PX, Cutout, Picture
from crowdlab.training.network.sources import Source
from crowdlab.training.network.targets import sample_of


class Crops(Dataset[dict[str, np.ndarray]]):
    """Crop number `index` depends on the seed and the index alone, so training can resume exactly."""

    def __init__(
        self, sources: list[Source], cutouts: list[Cutout], side_px: int, seed: int, textures: Sequence[np.ndarray] = ()
    ) -> None:
        """Obstacles are cut from `textures`, and from the pictures without people."""
        self.sources, self._cutouts, self._side_px, self._seed = sources, cutouts, side_px, seed
        self._textures = [*textures, *(p.image for source in sources for p in source.pictures if not p.pixels.any())]

    def __getitem__(self, index: int) -> dict[str, np.ndarray]:
        return sample_of(self.picture(index))

    def picture(self, index: int) -> Picture:
        rng = np.random.default_rng([self._seed, index])
        shares = np.array([source.share for source in self.sources])
        source = self.sources[rng.choice(len(shares), p=shares / shares.sum())]
        wanted_px = source.person_height_px and float(np.exp(rng.uniform(*np.log(source.person_height_px))))
        picture = source.pictures[rng.integers(len(source.pictures))]
        picture = _crop(picture, self._side_px, wanted_px, source.scale_spread, rng)
        height_px = wanted_px or USUAL_HEIGHT_PX
        if rng.random() < source.paste_chance:
            texture = self._textures[rng.integers(len(self._textures))]
            paste_crowd(picture, self._cutouts, texture, min(height_px, rng.uniform(50, 170)), rng)
        if rng.random() < source.degrade_chance:
            picture.image = degrade(picture.image, height_px, rng)
        return picture


def _crop(picture: Picture, side_px: int, height_px: float | None, spread: float, rng: np.random.Generator) -> Picture:
    size = np.array(picture.pixels.shape[::-1], float)
    centre, scale = rng.uniform(0, size), rng.uniform(0.5, 1.6)
    if height_px is None:
        scale = float(np.exp(rng.normal(0, spread)))
        if len(picture.heads) and rng.random() < 0.8:
            centre = rng.choice(picture.heads) + rng.uniform(-0.4, 0.4, 2) * side_px
    elif len(picture.boxes):
        heights = (picture.boxes[:, 3] - picture.boxes[:, 1]).clip(1)
        chosen = rng.choice(len(heights), p=heights**0.75 / (heights**0.75).sum())
        scale = float(np.clip(height_px / heights[chosen], 0.95 * side_px / np.sqrt(size.prod()), 2.0))
        if rng.random() < 0.85:
            centre = picture.boxes[chosen].reshape(2, 2).mean(axis=0) + rng.uniform(-0.4, 0.4, 2) * side_px / scale
    reach = np.minimum(side_px / scale, size) / 2
    centre = centre.clip(reach, size - reach)

    stretch = np.exp(rng.normal(0, 0.08))
    turn = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 2.5), scale)[:, :2]
    linear = turn @ np.diag([stretch * rng.choice([-1, 1]), 1 / stretch])
    shift = side_px / 2 - linear @ centre

    image, halvings = picture.image, 1
    while scale * halvings < 0.6:  # bilinear sampling alone would alias
        image, halvings = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), 2 * halvings

    def warp(plane: np.ndarray, matrix: np.ndarray, flags: int, border: float) -> np.ndarray:
        # OpenCV counts from pixel centres, and labels from pixel corners.
        affine = np.column_stack([matrix, shift + matrix.sum(axis=1) / 2 - 0.5])
        return cv2.warpAffine(plane, affine, (side_px, side_px), flags=flags, borderValue=(border,) * 3)

    middles = picture.boxes.reshape(-1, 2, 2).mean(axis=1) @ linear.T + shift
    halves = (picture.boxes[:, 2:] - picture.boxes[:, :2]) * scale * (stretch, 1 / stretch) / 2
    crop = Picture(
        warp(image, linear * halvings, cv2.INTER_LINEAR, rng.uniform(0, 160)),
        warp(picture.pixels, linear, cv2.INTER_NEAREST, 0),
        picture.heads @ linear.T + shift,
        np.hstack([middles - halves, middles + halves]),
        picture.box_trust,
    )
    crop.drop_people_outside()
    return crop
