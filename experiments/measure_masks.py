"""Person IoU on the 150 COCO images kept out of training: pixels pooled, crowd regions left out."""

import numpy as np
from recording import DATA_ROOT, exact_settings, record

from crowdlab.assembly import pipeline_from
from crowdlab.records import Frame
from crowdlab.training.network import coco
from crowdlab.training.network.pictures import Pixel

if __name__ == "__main__":
    settings, confusion = exact_settings(), np.zeros(4)
    for path, annotations in coco.split_masks(DATA_ROOT / "coco/masks")[1]:
        picture = coco.read_picture(path, annotations)
        (result,) = pipeline_from(settings).run([Frame(1, 0.0, picture.image)])
        known = picture.pixels <= Pixel.PERSON
        confusion += np.bincount((2 * picture.pixels + result.mask)[known], minlength=4)
    _, invented, missed, found = confusion
    rows = [
        ["default", f"{found / (found + missed + invented):.3f}"],
        ["baseline: every pixel is a person", f"{(found + missed) / confusion.sum():.3f}"],
    ]
    record("masks", ["COCO, 150 held-out images", "Person IoU"], rows)
