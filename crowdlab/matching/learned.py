"""Matching on the patch features of a self-supervised vision transformer."""

import numpy as np
import torch

from crowdlab.devices import device_for
from crowdlab.geometry.vectors import unit
from crowdlab.matching.examples import Likeness, at_area, by_quadrant, example_paths, read_example
from crowdlab.storage.hub import hub_encoder

_MEAN_RGB, _DEVIATION_RGB = np.array([[123.7, 116.3, 103.5], [58.4, 57.1, 57.4]], np.float32)


class LearnedMatcher:
    """The cosine between an example's mean patch feature and that of each 2x2 patches of the frame."""

    def __init__(
        self, examples: str | None, model: str, threshold: float, example_area_px: int, frame_area_px: int, device: str
    ) -> None:
        if min(example_area_px, frame_area_px) < 1:
            raise ValueError("areas must be at least 1.")
        self.threshold, self._frame_area_px = threshold, frame_area_px
        paths = example_paths(examples)
        self.names, pictures = list(paths), [at_area(read_example(path), example_area_px) for path in paths.values()]
        self._patch_px, self._model = hub_encoder(model)
        self._model.to(device_for(device))
        self._wanted = unit(np.array([self._features(one, example_area_px).mean(axis=(0, 1)) for one in pictures]))

    def compare(self, image: np.ndarray) -> Likeness:
        features = np.pad(self._features(image, self._frame_area_px), ((1, 1), (1, 1), (0, 0)), "edge")
        pooled = unit(features[1:, 1:] + features[:-1, 1:] + features[1:, :-1] + features[:-1, :-1])
        corners = np.indices(pooled.shape[:2]).reshape(2, -1).T[:, ::-1] / np.subtract(pooled.shape[1::-1], 1)
        return by_quadrant(self._wanted @ pooled.reshape(len(corners), -1).T, corners * image.shape[1::-1], image.shape)

    @torch.inference_mode()
    def _features(self, image: np.ndarray, area_px: int) -> np.ndarray:
        """`(rows, columns, features)`."""
        picture = (at_area(image, area_px, self._patch_px)[..., ::-1] - _MEAN_RGB) / _DEVIATION_RGB
        rows, columns = (side // self._patch_px for side in picture.shape[:2])
        tokens = self._model(torch.from_numpy(picture).permute(2, 0, 1)[None].to(self._model.device)).last_hidden_state
        return tokens[0, -rows * columns :].reshape(rows, columns, -1).cpu().numpy()
