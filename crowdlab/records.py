"""The records that stages hand to each other. Pixels are the source's, and time is in seconds."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

import cv2
import numpy as np

UNTRACKED = -1
PERSON_NAMES = ("person", "persons", "people", "pedestrian", "pedestrians", "human")
"""What labels and other models call the class."""

Features = dict[str, float]
"""One row of named descriptor values."""
MOVERS = "movers"
"""The family of columns that are speeds at one place in the picture."""


@dataclass(frozen=True)
class Frame:
    number: int
    """As in the source, from 1."""
    time_s: float
    image: np.ndarray | None
    """BGR, 8 bits. None when detections are analysed without their video, and during an outage."""
    pixel_aspect: float = 1.0
    """A pixel's width over its height."""
    utc: datetime | None = None
    """When a live source delivered it."""
    fault: "Event | None" = None
    """A live source's outage or frozen picture. Nothing is then known of the scene."""
    halves: list[np.ndarray] = field(default_factory=list, init=False, repr=False, compare=False)
    """The image halved once, twice and so on, as far as any stage has needed it."""

    @property
    def is_outage(self) -> bool:
        """It then stands in for the frames that are not coming."""
        return self.fault is not None and self.image is None


class People:
    """One row per person."""

    def __init__(
        self,
        boxes: np.ndarray,
        scores: np.ndarray,
        ids: np.ndarray | None = None,
        velocities: np.ndarray | None = None,
    ) -> None:
        count = len(boxes)
        self.boxes = _checked("boxes", boxes, (count, 4), float)
        """Full-body `x1, y1, x2, y2`, from 0, not clipped to the frame."""
        self.scores = _checked("scores", scores, (count,), float)
        self.ids = _checked("ids", np.full(count, UNTRACKED) if ids is None else ids, (count,), int)
        self.velocities = _checked(
            "velocities", np.zeros((count, 2)) if velocities is None else velocities, (count, 2), float
        )
        """Rightward and downward, in body heights per second."""
        self.backlog: dict[int, np.ndarray] = {}
        """For ids reported for the first time, if the tracker kept them: earlier rows of `time_s`, box and score."""

    @classmethod
    def nobody(cls) -> "People":
        return cls(np.zeros((0, 4)), np.zeros(0))

    def __len__(self) -> int:
        return len(self.boxes)

    def __getitem__(self, rows: np.ndarray) -> "People":
        return People(self.boxes[rows], self.scores[rows], self.ids[rows], self.velocities[rows])

    def __repr__(self) -> str:
        return f"People({len(self)} rows, ids={self.ids.tolist()})"

    @property
    def heights_px(self) -> np.ndarray:
        return self.boxes[:, 3] - self.boxes[:, 1]

    @property
    def centres_px(self) -> np.ndarray:
        return (self.boxes[:, :2] + self.boxes[:, 2:]) / 2

    @property
    def feet_px(self) -> np.ndarray:
        return np.column_stack([self.centres_px[:, 0], self.boxes[:, 3]])


def _checked(name: str, values: np.ndarray, shape: tuple[int, ...], dtype: type) -> np.ndarray:
    array: np.ndarray = np.array(values, dtype)
    if array.shape != shape:
        raise ValueError(f"People.{name} must have shape {shape}, not {array.shape}.")
    return array


@dataclass(frozen=True)
class Sighting:
    """What a detector sees in one frame. Its maps span the whole frame, at a resolution of their own."""

    people: People
    """Candidates, weak ones included."""
    mask_logits: np.ndarray | None = None
    density: np.ndarray | None = None
    """People per cell."""
    class_logits: np.ndarray | None = None
    """`(classes, rows, columns)`, from a network that knows more classes than people."""
    verified: People | None = None
    """What verification and splitting leave for the tracker. The pipeline fills it in."""
    silhouettes: dict[tuple, Any] = field(default_factory=dict, repr=False, compare=False)
    """Kept by `geometry.silhouettes.silhouettes_in`, since several stages ask for the same ones."""

    def mask_at(self, size_px: tuple[int, ...]) -> np.ndarray:
        """True at each pixel of a person, in a picture of `(width, height)`."""
        return cv2.resize(np.asarray(self.mask_logits), size_px) > 0

    def classes_at(self, size_px: tuple[int, ...]) -> np.ndarray:
        """The likeliest class of each pixel of a picture of `(width, height)`."""
        return np.argmax([cv2.resize(logits, size_px) for logits in np.asarray(self.class_logits)], axis=0)


@dataclass(frozen=True)
class Verdict:
    score: float = 0.0
    """From 0, calm, to 1."""
    reason: str = ""
    action: str | None = None
    """What is being done, from a model that knows actions by name."""


@dataclass(frozen=True)
class Event:
    """One episode. `end_s` is the time of its latest frame so far."""

    kind: str
    start_s: float
    end_s: float
    track_id: int | None
    x: float | None
    y: float | None
    score: float
    reason: str
    subject: str = ""
    """The name of the zone, line, action or sequence that it is about."""

    @property
    def identity(self) -> tuple[str, float, int | None, str]:
        """The same in every frame of an episode."""
        return self.kind, self.start_s, self.track_id, self.subject

    @property
    def is_routine(self) -> bool:
        """A record of ordinary traffic, and no cause for attention."""
        return self.kind in ("line_crossing", "dwell", "action")


@dataclass(frozen=True)
class Mark:
    """Something to draw on the annotated video: a label at the first point, and a path through them all."""

    points_px: np.ndarray
    label: str = ""
    is_alert: bool = False
    is_closed: bool = False

    @classmethod
    def box(cls, box: np.ndarray, label: str) -> "Mark":
        return cls(box[[[0, 1], [2, 1], [2, 3], [0, 3]]], label, is_alert=True, is_closed=True)


@dataclass(frozen=True)
class Findings:
    """What a watcher makes of one frame."""

    events: tuple[Event, ...] = ()
    readings: dict[str, float] = field(default_factory=dict)
    """Further columns of `frames.csv`: the same ones in every frame."""
    marks: tuple[Mark, ...] = ()
    score: float = 0.0

    def __add__(self, other: "Findings") -> "Findings":
        readings, score = self.readings | other.readings, max(self.score, other.score)
        return Findings(self.events + other.events, readings, self.marks + other.marks, score)

    def lasting(self) -> "Findings":
        """What still holds a frame later. A crossing takes no time, and must not be counted twice."""
        return replace(self, events=tuple(event for event in self.events if event.kind != "line_crossing"))


@dataclass(frozen=True)
class Moment:
    """What watchers read: one frame, and all that the stages before them made of it."""

    frame: Frame
    people: People
    trails: Any = None
    view: Any = None
    """The observer's, on the frames where it gave one."""
    verdict: Verdict = Verdict()
    events: tuple[Event, ...] = ()
    """The alarm's, and those of the earlier watchers."""

    @property
    def alarm(self) -> Event | None:
        return next((event for event in self.events if event.kind == "crowd_anomaly"), None)


FRAME_COLUMNS = ("frame", "time_s", "count", "anomaly_score", "alarm")
"""Of the table with a row for each `FrameResult`. Its readings follow them."""

Table = list[dict[str, Any]]
"""Rows that sum a run up."""


@dataclass(frozen=True)
class FrameResult:
    """Everything known about one frame, from that frame and earlier ones alone."""

    frame: Frame
    people: People
    """Verified and tracked."""
    count: float
    """The best estimate of people in view. In a crowd it exceeds `len(people)`. NaN with no detector."""
    anomaly_score: float
    events: tuple[Event, ...]
    """The episodes going on. One keeps its `identity` from frame to frame."""
    features: Features | None
    """The descriptor row, on the frames where one is computed: about ten a second, or all for the paper."""
    sighting: Sighting = field(repr=False)
    drawings: dict[str, np.ndarray] = field(default_factory=dict, repr=False)
    """With `draw=true`, BGR pictures of what the stages did, by name."""
    readings: dict[str, float] = field(default_factory=dict)
    """The further columns of `frames.csv`, such as those of zones and lines."""
    marks: tuple[Mark, ...] = field(default=(), repr=False)

    @property
    def alarm(self) -> bool:
        return any(event.kind == "crowd_anomaly" for event in self.events)

    @property
    def mask(self) -> np.ndarray | None:
        """True where the network sees a person, at source size. None when no network ran."""
        if self.sighting.mask_logits is None or self.frame.image is None:
            return None
        return self.sighting.mask_at(self.frame.image.shape[1::-1])
