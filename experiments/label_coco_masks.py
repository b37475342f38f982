"""Model-label masks for COCO's box-only images: `label_coco_masks.py DATA_ROOT`.

A linear probe on DINOv2's patch features is fitted to training images that have masks. Its chance of a person, 0-255,
goes to `DATA_ROOT/coco/boxes/model_masks`, one small PNG per image.
"""

import sys
from pathlib import Path

import cv2
import numpy as np
import torch
from rich.progress import track
from sklearn.linear_model import LogisticRegression
from transformers import AutoImageProcessor, AutoModel

from crowdlab.geometry.resizing import resize
from crowdlab.training.network import coco
from crowdlab.training.network.pictures import Pixel

TEACHER = "facebook/dinov2-small"
PATCH_PX, PATCHES, PROBE_IMAGES = 14, 900, 250


@torch.inference_mode()
def patch_features(image: np.ndarray) -> np.ndarray:
    rows, columns = (round(side * np.sqrt(PATCHES / image[..., 0].size)) for side in image.shape[:2])
    picture = cv2.cvtColor(resize(image, (columns * PATCH_PX, rows * PATCH_PX)), cv2.COLOR_BGR2RGB)
    pixels = processor(picture, do_resize=False, do_center_crop=False, return_tensors="pt").pixel_values
    return model(pixels.bfloat16()).last_hidden_state[0, 1:].float().reshape(rows, columns, -1).numpy()


if __name__ == "__main__":
    root = Path(sys.argv[1]) / "coco"
    processor = AutoImageProcessor.from_pretrained(TEACHER)
    model = AutoModel.from_pretrained(TEACHER, use_safetensors=True).bfloat16().eval()
    features, is_person = [], []
    for image in track(coco.split_masks(root / "masks")[0][:PROBE_IMAGES], "Fitting the probe"):
        picture = coco.read_picture(*image)
        patches = patch_features(picture.image)
        shares = cv2.resize(
            np.float32(picture.pixels == Pixel.PERSON), patches.shape[1::-1], interpolation=cv2.INTER_AREA
        )
        features.append(patches.reshape(-1, patches.shape[2]))
        is_person.append(shares.ravel() > 0.5)
    probe = LogisticRegression(C=0.01, max_iter=200).fit(np.concatenate(features), np.concatenate(is_person))

    (root / "boxes/model_masks").mkdir(exist_ok=True)
    for path, _ in track(coco.annotated_images(root / "boxes"), "Labelling"):
        patches = patch_features(cv2.imread(str(path)))
        chance = probe.predict_proba(patches.reshape(-1, patches.shape[2]))[:, 1].reshape(patches.shape[:2])
        cv2.imwrite(str(root / f"boxes/model_masks/{path.stem}.png"), np.uint8(255 * chance))
