"""`report.html`: one page that needs no network, and only `annotated.mp4` beside it."""

import base64
from collections import defaultdict
from pathlib import Path

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from crowdlab.outputs import figures
from crowdlab.outputs.pictures import MAX_THUMBNAILS_PER_KIND, Pictures
from crowdlab.outputs.summary import Summary
from crowdlab.records import Event
from crowdlab.scene import Scene
from crowdlab.storage.atomic import write_text
from crowdlab.video.source import Source

_MAX_CHARTS, _MAX_BANDS, _MAX_ROUTINE_ROWS = 12, 500, 200


def write_report(
    folder: Path,
    source: Source,
    scene: Scene,
    summary: Summary,
    frames: dict[str, np.ndarray],
    pictures: Pictures | None,
    backdrop: np.ndarray | None,
    maps: figures.TrackMaps | None,
) -> None:
    """`frames` holds the columns of `frames.csv`."""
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
        charts=_charts(frames, summary),
        scene=scene.as_written(),
        backdrop=backdrop,
        size_px=pictures and pictures.size_px,
        maps=maps,
    )
    write_text(folder / "report.html", page)


def _charts(frames: dict[str, np.ndarray], summary: Summary) -> dict[str, figures.Chart]:
    titles = {"count": "People in view", "anomaly_score": "Anomaly score"}
    titles |= {name: name for name in frames if name.startswith(("zone_", "people_per_m2", "speed_m_s"))}
    known = {name: is_known for name in titles if (is_known := np.isfinite(frames[name])).any()}
    return {
        titles[name]: figures.chart(frames["time_s"][rows] - summary.start_s, frames[name][rows], summary.duration_s)
        for name, rows in list(known.items())[:_MAX_CHARTS]
    }


def _data_url(image: np.ndarray | bytes) -> str:
    encoded = image if isinstance(image, bytes) else figures.jpeg(image)
    return "data:image/jpeg;base64," + base64.b64encode(encoded).decode()


def _clock(time_s: float) -> str:
    minutes, seconds = divmod(round(time_s, 1), 60)
    hours, minutes = divmod(int(minutes), 60)
    return f"{hours}:{minutes:02d}:{int(seconds):02d}" if hours else f"{minutes}:{seconds:04.1f}"
