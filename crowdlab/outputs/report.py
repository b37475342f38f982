"""`report.html`: one page that needs no network, and only `annotated.mp4` beside it."""

import base64
from collections import defaultdict
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from crowdlab.outputs import figures
from crowdlab.outputs.pictures import MAX_THUMBNAILS_PER_KIND, Pictures
from crowdlab.outputs.summary import Summary
from crowdlab.records import Event
from crowdlab.scene import Scene
from crowdlab.storage.atomic import replacing
from crowdlab.video.source import Source

_MAX_CHARTS, _MAX_BANDS, _MAX_ROUTINE_ROWS = 12, 500, 200


def write_report(
    path: Path,
    source: Source,
    scene: Scene,
    summary: Summary,
    frames: dict[str, np.ndarray],
    tracks: np.ndarray | None,
    pictures: Pictures | None,
) -> None:
    """`frames` holds the columns of `frames.csv`, and `tracks` rows of `frame, id, x1, y1, x2, y2, score`."""
    environment = Environment(loader=PackageLoader("crowdlab.outputs", ""), autoescape=True, undefined=StrictUndefined)
    environment.filters |= {"picture": _data_url, "clock": _clock}
    environment.policies["json.dumps_kwargs"] = {}  # zones keep their order
    by_kind: dict[str, list[Event]] = defaultdict(list)
    for event in sorted(summary.events, key=lambda event: (event.is_routine, event.track_id is not None)):
        by_kind[event.kind].append(event)
    page = environment.get_template("report.html.jinja").render(
        source=source,
        summary=summary,
        by_kind=by_kind,
        listed={False: MAX_THUMBNAILS_PER_KIND, True: _MAX_ROUTINE_ROWS},
        bands=summary.alerts[:_MAX_BANDS],
        thumbnails=pictures.thumbnails if pictures else {},
        has_video=bool(pictures and pictures.has_video),
        charts=_charts(frames, summary.duration_s),
        scene=scene.as_written(),
        **_maps(tracks, pictures),
    )
    with replacing(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace")


def _charts(frames: dict[str, np.ndarray], duration_s: float) -> dict[str, figures.Chart]:
    titles = {"count": "People in view", "anomaly_score": "Anomaly score"}
    titles |= {name: name for name in frames if name.startswith(("zone_", "people_per_m2", "speed_m_s"))}
    known = {name: is_known for name in titles if (is_known := np.isfinite(frames[name])).any()}
    return {
        titles[name]: figures.chart(frames["time_s"][rows], frames[name][rows], duration_s)
        for name, rows in list(known.items())[:_MAX_CHARTS]
    }


def _maps(tracks: np.ndarray | None, pictures: Pictures | None) -> dict[str, Any]:
    backdrop, size_px = (pictures.backdrop(), pictures.size_px) if pictures else (None, None)
    maps = {"backdrop": backdrop, "size_px": size_px, "heat_map": None}
    if tracks is None:
        return maps
    size_px = size_px or tuple(np.ceil(tracks[:, 4:6].max(axis=0, initial=16)).astype(int).tolist())
    ground = figures.dimmed(backdrop, size_px)
    return maps | {
        "heat_map": figures.heat_map(ground, tracks, size_px),
        "trajectories": figures.trajectories(ground, tracks, size_px),
    }


def _data_url(image: np.ndarray) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(cv2.imencode(".jpg", image)[1].tobytes()).decode()


def _clock(time_s: float) -> str:
    minutes, seconds = divmod(round(time_s, 1), 60)
    hours, minutes = divmod(int(minutes), 60)
    return f"{hours}:{minutes:02d}:{int(seconds):02d}" if hours else f"{minutes}:{seconds:04.1f}"
