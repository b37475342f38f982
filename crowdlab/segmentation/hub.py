"""Finds people with any `transformers` object detector."""

import itertools
from importlib.metadata import version
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torchvision.ops import nms

from crowdlab.devices import device_for
from crowdlab.errors import InputError
from crowdlab.records import PERSON_NAMES, Frame, People, Sighting
from crowdlab.segmentation.precision import quickest_precision
from crowdlab.segmentation.remembering import network_key
from crowdlab.storage.cache import Arrays, cached_arrays
from crowdlab.storage.fingerprints import array_key, key_of
from crowdlab.storage.hub import hub_detector

Tile = tuple[int, int, int, int]
"""`x1, y1, x2, y2`."""

_CUT_MARGIN_PX = 3
_DUPLICATE_IOU = 0.6
_SURE_SCORE = 0.7
_BUSY_PEOPLE = 20
_SMALL_SHARE = 0.1
"""Of a tile's shorter side."""
_TILE_SHARE = 0.6
_MIN_SIDE_TO_DIVIDE_PX = 400
_MAX_ZOOM, _MIN_INPUT_PX = 1.67, 480


class HubDetector:
    finds_masks = False

    def __init__(self, model: str, device: str, min_score: float, tiling: int, keeps_results: bool = False) -> None:
        """`model` is a name on the Hugging Face hub, or a folder. A busy view is divided up to `tiling` times."""
        self._device, self._min_score, self._tiling = torch.device(device_for(device)), min_score, tiling
        self._processor, self._model = hub_detector(model)
        names = self._model.to(self._device, memory_format=torch.channels_last).config.id2label
        self._person = [i for i, name in names.items() if name.lower() in PERSON_NAMES or len(names) == 1]
        if not self._person:
            raise InputError(f"{model} has no class named 'person'.")
        revision = Path(model) if Path(model).is_dir() else (model, getattr(self._model.config, "_commit_hash", None))
        self._key = keeps_results and network_key(
            revision, version("transformers"), device_for(device), min_score, tiling
        )

    def detect(self, frame: Frame) -> Sighting:
        def compute() -> Arrays:
            people = merged(self._survey(image, (0, 0, image.shape[1], image.shape[0]), self._tiling))
            return {"boxes": people.boxes, "scores": people.scores}

        image = np.asarray(frame.image)
        found = cached_arrays("teacher", key_of(self._key, array_key(image)), compute) if self._key else compute()
        return Sighting(People(**found))

    @torch.inference_mode()
    def look(self, image: np.ndarray, tile: Tile, zoom: float | None = None) -> People:
        """The people in a tile whom its edges do not cut. A zoom overrules the model's own resizing."""
        x1, y1, x2, y2 = tile
        picture = cv2.cvtColor(image[y1:y2, x1:x2], cv2.COLOR_BGR2RGB)
        picture = cv2.resize(picture, None, fx=zoom, fy=zoom) if zoom else picture
        sizing = {"do_resize": False} if zoom else {"size": self._size_for(min(picture.shape[:2]))}
        inputs = self._processor(images=picture, input_data_format="channels_last", return_tensors="pt", **sizing)
        precision = quickest_precision(self._device)
        with torch.autocast(self._device.type, precision, enabled=precision != torch.float32):
            outputs = self._model(**inputs.to(self._device))
        outputs.logits, outputs.pred_boxes = outputs.logits.float(), outputs.pred_boxes.float()
        (found,) = self._processor.post_process_object_detection(
            outputs, threshold=self._min_score, target_sizes=[(y2 - y1, x2 - x1)]
        )
        boxes, scores, classes = (found[key].cpu().numpy() for key in ("boxes", "scores", "labels"))
        people = People(boxes + (x1, y1, x1, y1), scores)
        is_inner_edge = np.array([x1 > 0, y1 > 0, x2 < image.shape[1], y2 < image.shape[0]])
        is_cut = (((people.boxes - tile) * (1, 1, -1, -1) < _CUT_MARGIN_PX) & is_inner_edge).any(axis=1)
        return people[np.isin(classes, self._person) & ~is_cut & (boxes[:, 2:] > boxes[:, :2] + 1).all(axis=1)]

    def _size_for(self, side_px: int) -> dict[str, int]:
        """The model's preferred size, unless that would enlarge a small picture further than is worth the time."""
        size = dict(self._processor.size)
        if preferred_px := size.get("shortest_edge"):
            size["shortest_edge"] = min(preferred_px, max(_MIN_INPUT_PX, round(_MAX_ZOOM * side_px)))
        return size

    def _survey(self, image: np.ndarray, tile: Tile, divisions: int) -> list[People]:
        """Tiles get round a detector's limit on objects, and enlarge distant people."""
        people = self.look(image, tile)
        corner, size = np.array(tile[:2]), np.subtract(tile[2:], tile[:2])
        heights_px = people.heights_px[people.scores > _SURE_SCORE]
        is_busy = (
            len(heights_px) >= _BUSY_PEOPLE or (heights_px < _SMALL_SHARE * size.min()).sum() > len(heights_px) / 4
        )
        if not divisions or size.min() < _MIN_SIDE_TO_DIVIDE_PX or not is_busy:
            return [people]
        part = (size * _TILE_SHARE).astype(int)
        corners = (corner + (size - part) * place for place in itertools.product((0, 1), (0, 1)))
        tiles: list[Any] = [tuple(np.r_[start, start + part].tolist()) for start in corners]
        return [people, *(found for smaller in tiles for found in self._survey(image, smaller, divisions - 1))]


def merged(findings: list[People]) -> People:
    people = People(np.concatenate([p.boxes for p in findings]), np.concatenate([p.scores for p in findings]))
    return people[nms(torch.from_numpy(people.boxes), torch.from_numpy(people.scores), _DUPLICATE_IOU).numpy()]
