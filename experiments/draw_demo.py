"""Draws the README's picture: two frames of the video that `crowdlab run` makes of its built-in scene."""

from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from crowdlab import open_source
from crowdlab.cli import main

TIMES_S = (6.0, 11.2)

if __name__ == "__main__":
    with TemporaryDirectory() as out:
        main(["run", f"out={out}"])
        video = open_source(Path(out, "annotated.mp4"))
        calm, panic = (next(frame.image for frame in video if frame.time_s >= time_s) for time_s in TIMES_S)
    picture = np.hstack([calm, np.full((len(calm), 8, 3), 255, np.uint8), panic])
    cv2.imwrite(str(Path(__file__).parents[1] / "docs/demo.jpg"), picture, [cv2.IMWRITE_JPEG_QUALITY, 85])
