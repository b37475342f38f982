"""`report.html`: one page that needs no network, and only `annotated.mp4` beside it."""

import base64
from pathlib import Path

import cv2
import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from crowdlab.outputs import figures
from crowdlab.outputs.pictures import MAX_THUMBNAILS, Pictures
from crowdlab.outputs.summary import Summary
from crowdlab.storage.atomic import replacing
from crowdlab.video.source import Source


def write_report(
    path: Path, source: Source, summary: Summary, frames: np.ndarray, tracks: np.ndarray, pictures: Pictures
) -> None:
    """`frames` holds the rows of `frames.csv`, and `tracks` rows of `frame, id, x1, y1, x2, y2, score`."""
    size_px = pictures.size_px or tuple(np.ceil(tracks[:, 4:6].max(axis=0, initial=16)).astype(int).tolist())
    backdrop = figures.dimmed(pictures.backdrop(), size_px)
    environment = Environment(loader=PackageLoader("crowdlab.outputs", ""), autoescape=True, undefined=StrictUndefined)
    environment.filters |= {"picture": _data_url, "clock": _clock}
    page = environment.get_template("report.html.jinja").render(
        source=source,
        summary=summary,
        events=summary.events[:MAX_THUMBNAILS],
        thumbnails=pictures.thumbnails,
        has_video=pictures.has_video,
        charts={
            "People in view": figures.chart(frames[:, 1], frames[:, 2], summary.duration_s),
            "Anomaly score": figures.chart(frames[:, 1], frames[:, 3], summary.duration_s),
        },
        heat_map=figures.heat_map(backdrop, tracks, size_px),
        trajectories=figures.trajectories(backdrop, tracks, size_px),
    )
    with replacing(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace")


def _data_url(image: np.ndarray) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(cv2.imencode(".jpg", image)[1].tobytes()).decode()


def _clock(time_s: float) -> str:
    minutes, seconds = divmod(round(time_s, 1), 60)
    hours, minutes = divmod(int(minutes), 60)
    return f"{hours}:{minutes:02d}:{int(seconds):02d}" if hours else f"{minutes}:{seconds:04.1f}"
