"""Person IoU on the 150 COCO images kept out of training: pixels pooled, crowd regions left out."""

import numpy as np
from recording import DATA_ROOT, exact_settings, record

from crowdlab.assembly import pipeline_from
from crowdlab.metrics.classification import confusion
from crowdlab.records import Frame
from crowdlab.training.network import coco

if __name__ == "__main__":
    settings, counts = exact_settings(), np.zeros((2, 2))
    for path, annotations in coco.split_masks(DATA_ROOT / "coco/masks")[1]:
        picture = coco.read_picture(path, annotations)
        (result,) = pipeline_from(settings).run([Frame(1, 0.0, picture.image)])
        counts += confusion(truth=picture.pixels, predicted=result.mask, classes=2)
    (_, invented), (missed, found) = counts
    rows = [
        ["default", f"{found / (found + missed + invented):.3f}"],
        ["baseline: every pixel is a person", f"{(found + missed) / counts.sum():.3f}"],
    ]
    record("masks", ["COCO, 150 held-out images", "Person IoU"], rows)
