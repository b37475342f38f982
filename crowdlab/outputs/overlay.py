"""Draws results on frames."""

from collections import deque

import cv2
import numpy as np

from crowdlab.geometry.sketch import WHITE, YELLOW, colour_of
from crowdlab.records import FrameResult, Mark, People

_TRAIL_S = 1.5
_TINT_BGR = (255, 200, 0)
_ALARM_BGR = (40, 40, 220)


class Overlay:
    def __init__(self) -> None:
        self._recent: deque[tuple[float, dict[int, list[float]]]] = deque()

    def draw(self, image: np.ndarray, result: FrameResult) -> np.ndarray:
        """A copy of `image` with silhouettes, boxes, trails, the watchers' marks and a status line."""
        canvas = image.copy()
        unit = max(0.6, float(np.sqrt(image.shape[0] * image.shape[1] / (640 * 480))))
        if (mask := result.mask) is not None:
            tinted = cv2.add(cv2.convertScaleAbs(image, alpha=0.75), tuple(0.25 * c for c in _TINT_BGR))  # type: ignore[call-overload]
            cv2.copyTo(tinted, mask.view(np.uint8), canvas)
        self._remember(result.frame.time_s, result.people)
        for track_id, box in zip(
            result.people.ids.tolist(), result.people.boxes.round().astype(int).tolist(), strict=True
        ):
            colour, line_px = colour_of(track_id), round(unit)
            trail = np.array([feet[track_id] for _, feet in self._recent if track_id in feet]).astype(np.int32)
            cv2.polylines(canvas, [trail], False, colour, line_px, cv2.LINE_AA)
            cv2.rectangle(canvas, box[:2], box[2:], colour, line_px)
            _write(canvas, str(track_id), (box[0], box[1] - 2), 0.4 * unit, colour)
        for mark in result.marks:
            _draw_mark(canvas, mark, unit)
        _draw_status(canvas, result, unit)
        return canvas

    def _remember(self, time_s: float, people: People) -> None:
        self._recent.append((time_s, dict(zip(people.ids.tolist(), people.feet_px.tolist(), strict=True))))
        while time_s - self._recent[0][0] > _TRAIL_S:
            self._recent.popleft()


def _draw_mark(canvas: np.ndarray, mark: Mark, unit: float) -> None:
    colour, line_px = (_ALARM_BGR, round(2 * unit)) if mark.is_alert else (YELLOW, round(unit))
    points = mark.points_px.round().astype(np.int32)
    cv2.polylines(canvas, [points], mark.is_closed, colour, line_px, cv2.LINE_AA)
    lift_px = round(12 * unit) if len(points) == 1 and points.any() else 0
    if lift_px:
        cv2.circle(canvas, points[0].tolist(), lift_px, colour, line_px, cv2.LINE_AA)
    if mark.label:
        (width, height), pad = cv2.getTextSize(mark.label, cv2.FONT_HERSHEY_SIMPLEX, 0.45 * unit, 1)[0], round(3 * unit)
        x = max(0, min(int(points[0, 0]), canvas.shape[1] - width - 2 * pad))
        y = max(height + 2 * pad, min(int(points[0, 1]) - lift_px, len(canvas) - round(22 * unit)))
        cv2.rectangle(canvas, (x, y - height - 2 * pad), (x + width + 2 * pad, y), colour, cv2.FILLED)
        _write(canvas, mark.label, (x + pad, y - pad), 0.45 * unit, WHITE if mark.is_alert else (0, 0, 0))


def _draw_status(canvas: np.ndarray, result: FrameResult, unit: float) -> None:
    height, width = canvas.shape[:2]
    bar = canvas[-round(22 * unit) :]
    bar[:] = _ALARM_BGR if result.alarm else bar // 3
    if result.alarm:
        cv2.rectangle(canvas, (0, 0), (width - 1, height - 1), _ALARM_BGR, round(6 * unit))
    people = f"   people {result.count:.0f}" * bool(np.isfinite(result.count))
    state = fault.kind.upper() if (fault := result.frame.fault) else f"anomaly {result.anomaly_score:.2f}"
    text = f"{result.frame.time_s:.1f} s{people}   {state}"
    _write(canvas, text + "   ALARM" * result.alarm, (round(6 * unit), height - round(6 * unit)), 0.5 * unit, WHITE)


def _write(canvas: np.ndarray, text: str, origin: tuple[int, int], size: float, colour: tuple[int, ...]) -> None:
    cv2.putText(canvas, text, origin, cv2.FONT_HERSHEY_SIMPLEX, size, colour, 1, cv2.LINE_AA)
