"""Model-label ShanghaiTech B's training images with DETR boxes: `label_shanghaitech.py DATA_ROOT`.

Writes one `.npy` per image to `DATA_ROOT/shanghaitech/model_boxes`, and skips those that exist.
"""

import sys
from pathlib import Path

import cv2
import numpy as np
from rich.progress import track

from crowdlab.segmentation.hub import HubDetector, merged

# The whole picture, then its distant upper part in two enlarged halves.
TILES = {(0, 0, 1024, 768): 1.0, (0, 0, 560, 400): 1.5, (464, 0, 1024, 400): 1.5}

if __name__ == "__main__":
    root = Path(sys.argv[1]) / "shanghaitech"
    (root / "model_boxes").mkdir(exist_ok=True)
    teacher = HubDetector("facebook/detr-resnet-50", "auto", min_score=0.5, tiling=0)
    for path in track(sorted(root.glob("part_B_final/train_data/images/*.jpg")), "Labelling"):
        target = root / "model_boxes" / f"{path.stem}.npy"
        if not target.exists():
            people = merged([teacher.look(cv2.imread(str(path)), *tile) for tile in TILES.items()])
            np.save(target, np.column_stack([people.boxes, people.scores]))
