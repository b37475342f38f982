"""A large hub detector that model-labels pictures for the small network to learn from."""

import cv2
import numpy as np
import torch
from torchvision.ops import nms

_CUT_MARGIN_PX = 3


class Teacher:
    """Finds people with any `transformers` object detector."""

    def __init__(self, name: str = "facebook/detr-resnet-50", min_score: float = 0.5) -> None:
        from transformers import AutoImageProcessor, AutoModelForObjectDetection

        self._processor = AutoImageProcessor.from_pretrained(name)
        self._model = AutoModelForObjectDetection.from_pretrained(name, use_safetensors=True).eval()
        self._min_score = min_score

    def label(self, image: np.ndarray, tiles: list[tuple[int, int, int, int, float]]) -> np.ndarray:
        """Rows `x1, y1, x2, y2, score` from tiles `x1, y1, x2, y2, zoom` of a BGR picture.

        Tiles get round DETR's limit of 100 objects and enlarge distant people.
        """
        height, width = image.shape[:2]
        found = []
        for x1, y1, x2, y2, zoom in tiles:
            rows = self._detect(cv2.resize(image[y1:y2, x1:x2], None, fx=zoom, fy=zoom))
            rows[:, :4] = rows[:, :4] / zoom + (x1, y1, x1, y1)
            inner_edge = np.array([x1 > 0, y1 > 0, x2 < width, y2 < height])
            cut = (np.abs(rows[:, :4] - (x1, y1, x2, y2)) < _CUT_MARGIN_PX) & inner_edge
            found.append(rows[~cut.any(axis=1)])
        merged = torch.from_numpy(np.concatenate(found))
        return merged[nms(merged[:, :4], merged[:, 4], 0.6)].numpy()

    @torch.inference_mode()
    def _detect(self, image: np.ndarray) -> np.ndarray:
        inputs = self._processor(cv2.cvtColor(image, cv2.COLOR_BGR2RGB), do_resize=False, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16):
            outputs = self._model(**inputs)
        outputs.logits, outputs.pred_boxes = outputs.logits.float(), outputs.pred_boxes.float()
        (result,) = self._processor.post_process_object_detection(outputs, self._min_score, [image.shape[:2]])
        is_person = result["labels"] == self._model.config.label2id["person"]
        return torch.column_stack([result["boxes"], result["scores"]])[is_person].numpy()
