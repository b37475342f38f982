"""Finds the footage and the labels under a path, and gives each label file to its reader."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from crowdlab.errors import InputError, one_of
from crowdlab.geometry.boxes import BODY_DROP, HEAD_DROP
from crowdlab.labels import coco, cvat, masks, mot, tables, yolo
from crowdlab.labels.clips import Clip, Part
from crowdlab.labels.collector import Collector
from crowdlab.labels.footage import Footage
from crowdlab.storage.delimited import numbers_in, numeric_lines
from crowdlab.storage.finding import find_all
from crowdlab.storage.fingerprints import files_key
from crowdlab.storage.model_files import digest
from crowdlab.video.opening import VIDEO_SUFFIXES

MAX_FILE_BYTES = 1_000_000_000
_POINT_DROPS = {"heads": HEAD_DROP, "bodies": BODY_DROP}
_LABEL_SUFFIXES = (".json", ".xml", ".csv", ".tsv", ".txt")
_YAML_SUFFIXES = (".yaml", ".yml")
_UNREAD_SUFFIXES = (".json", ".xml", ".xlsx", ".xls", ".ods", ".mat")
_IN_NO_FORMAT = "is in none of the label formats: COCO, YOLO, MOT, CVAT, or a CSV with a header."
_NOT_LABELS = (
    *yolo.NAME_FILES,
    masks.LABEL_MAP,
    "_classes.csv",
    "run.json",
    "metrics.json",
    "predictions.csv",
    "features.csv",
    "job.json",
)


@dataclass(frozen=True)
class OwnData:
    root: Path = field(compare=False)
    clips: list[Clip]
    point_drop: float
    """From the top of a person to their labelled point, in body heights."""
    model_labelled: bool
    notes: list[str]
    """What was read, and what was left out, in words."""
    key: str = field(compare=False)
    """Changes with the footage and the labels."""

    @property
    def labelled(self) -> Part:
        return {clip: sorted(clip.labels) for clip in self.clips if clip.labels}


def load(
    path: Path,
    fps: float | None = None,
    class_map: str | None = None,
    points: str | None = None,
    *,
    empty_frames: bool = False,
) -> OwnData:
    """`path` is a folder, one label file, or one video. Every fault is reported at once, by file and line."""
    if points is not None:
        one_of("points", points, _POINT_DROPS)
    root, files, label_files = files_under(path)
    footage = Footage(root, [file for file in files if not masks.is_mask(file, root)], fps)
    if not footage.clips:
        raise InputError(f"{root} holds no videos or pictures. An archive must be unpacked first.")
    collector = Collector(footage, class_map, empty_frames=empty_frames)
    names: dict[Path, dict[int, str]] = {}
    for file in (file for file in files if file.name.lower() in yolo.NAME_FILES or file.suffix in _YAML_SUFFIXES):
        with collector.at(file):
            names[file.parent] = names.get(file.parent) or yolo.class_names(file)
    kinds: dict[Path, str | None] = {}
    for file in label_files:
        with collector.at(file):
            kinds[file] = _read(file, collector, next((names[f] for f in file.parents if names.get(f)), {}))
    collector.raise_faults()

    frames = [labels for clip in footage.clips for labels in clip.labels.values()]
    if not points and (point := next((m for labels in frames for m in labels.marks if m.is_point), None)):
        raise InputError(f"{point.file} has points; say what they mark, with points=heads or points=bodies.")
    drop = _POINT_DROPS[points or "heads"]
    for labels in frames:
        labels.marks = labels.distinct_marks(drop)
    if path.is_file() and path.suffix.lower() in _LABEL_SUFFIXES and not kinds.get(path.absolute()):
        raise InputError(f"{path} {_IN_NO_FORMAT}")
    unread = [file for file in files if file.suffix.lower() in _UNREAD_SUFFIXES and file.name not in _NOT_LABELS]
    if unread and not any(kinds.values()) and not all(map(_is_declared_normal, footage.clips)):
        raise InputError(
            f"{unread[0]} {_IN_NO_FORMAT} If the footage is simply normal, put it in a folder named normal."
        )
    _merge_copies(footage.clips)
    _declare_normal(footage.clips, kinds)
    key = files_key([*filter(kinds.get, kinds), *(file for c in footage.clips for file in c.pictures or [c.path])])
    return OwnData(root, footage.clips, drop, collector.model_labelled, _notes(footage.clips, kinds, collector), key)


def files_under(path: Path) -> tuple[Path, list[Path], list[Path]]:
    """The folder that holds the data, its files, and those of them that may be labels, if none is too large."""
    root, files, label_files = _files(path)
    for file in (file for file in label_files if file.stat().st_size > MAX_FILE_BYTES):
        raise InputError(f"{file} is over the limit of 1 GB for a label file; split it, or move it away.")
    return root, files, label_files


def _files(path: Path) -> tuple[Path, list[Path], list[Path]]:
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    path = path.absolute()
    root = path if path.is_dir() else path.parent
    if path.is_file() and root.name.lower() in ("annotations", "labels", "gt"):
        root = root.parent
    if is_video := path.is_file() and path.suffix.lower() in VIDEO_SUFFIXES:
        files = [file for file in sorted(root.iterdir()) if file.stem == path.stem and file.is_file()]
        files = [file for file in files if file == path or file.suffix.lower() in _LABEL_SUFFIXES]
    else:
        files = [file for file in find_all(root, "*") if file.is_file() and masks.INSTANCES_FOLDER not in file.parts]
        # Our own results are not labels, and an annotated video is not footage.
        results = {file.parent for file in files if file.name in ("run.json", "labels.jpg", "plan.json")} - {root}
        files = [file for file in files if results.isdisjoint(file.parents) and file.name != "labels.jpg"]
    if path.suffix.lower() in _LABEL_SUFFIXES and path.is_file():
        return root, files, [path]
    texts = [file for file in files if file.suffix.lower() in _LABEL_SUFFIXES and file.name.lower() not in _NOT_LABELS]
    texts = [file for file in texts if is_video or file.parent.name != "det"]  # a detector's results
    return root, files, texts + [file for file in files if masks.is_mask(file, root)]


def _read(path: Path, collector: Collector, names: dict[int, str]) -> str | None:
    """The name of the file's format. None for a file that holds no labels."""
    if (suffix := path.suffix.lower()) == ".png":
        masks.read(path, collector)
        return "masks"
    if suffix == ".json":
        return "COCO" if coco.read(path, collector) else None
    if suffix == ".xml":
        return "CVAT" if cvat.read(path, collector) else None
    if kind := tables.read(path, collector):
        return kind
    first = next((text for _, text in numeric_lines(path)), None)
    is_pictures = suffix == ".txt" and _names_a_picture(path, collector)
    if is_pictures or (suffix == ".txt" and first and _is_yolo_row(first)):
        yolo.read(path, collector, names)
        return "YOLO"
    is_named_for_rows = path.stem in ("gt", *(clip.path.stem for clip in collector.footage.clips))
    if first and ((suffix == ".txt" and is_named_for_rows) or _has_numbers(first, 6)):
        mot.read(path, collector)
        return "MOT"
    if suffix != ".txt":
        raise InputError("has no header like image,x,y or frame,x,y for points, or video,start,end for time ranges.")
    if path.stem in ("gt", *(clip.path.stem for clip in collector.footage.clips if not clip.pictures)):
        raise InputError("holds no MOT rows (frame, id, left, top, width, height).")
    return None


def _names_a_picture(path: Path, collector: Collector) -> bool:
    try:
        clip, _ = collector.footage.picture(path.as_posix(), path)
    except InputError:
        return False
    return bool(clip.pictures) or clip.path.stem != path.stem


def _has_numbers(text: str, count: int) -> bool:
    try:
        return len(numbers_in(text)) >= count
    except InputError:
        return False


def _is_yolo_row(text: str) -> bool:
    return _has_numbers(text, 5) and (len(row := numbers_in(text)) == 5 or max(row[1:]) <= 1)


def _merge_copies(clips: list[Clip]) -> None:
    """MOT17 has each sequence three times, and a copy that was held out would be no test."""
    originals: dict[tuple[object, ...], Clip] = {}
    for clip in (clip for clip in clips if clip.labels and clip.pictures):
        original = originals.setdefault((clip.length, digest(clip.pictures[0]), digest(clip.pictures[-1])), clip)
        if original is not clip:
            original.labels, clip.labels = clip.labels | original.labels, {}


def _is_declared_normal(clip: Clip) -> bool:
    return "normal" in (clip.path.parent.name.lower(), *clip.name.lower().split("/"))


def _declare_normal(clips: list[Clip], kinds: dict[Path, str | None]) -> None:
    """Beside people's labels, a video without any may only be unlabelled, unless something says that it is normal."""
    has_ranges, has_people = "time ranges" in kinds.values(), set(kinds.values()) - {None, "time ranges"}
    for clip in (clip for clip in clips if clip.abnormal_s is None):
        if (is_declared := _is_declared_normal(clip)) or not (has_people or has_ranges):
            clip.check_timed()
        if is_declared or (clip.is_timed and (has_ranges or not has_people)):
            clip.abnormal_s = []


def _notes(clips: list[Clip], kinds: dict[Path, str | None], collector: Collector) -> list[str]:
    frames = [labels for clip in clips for labels in clip.labels.values()]
    judged = [clip for clip in clips if clip.abnormal_s is not None]
    notes = []
    if read := Counter(kind for kind in kinds.values() if kind):
        notes.append("Label files: " + ", ".join(f"{count} of {kind}" for kind, count in read.items()))
    if frames:
        notes.append(f"People: {sum(len(labels.marks) for labels in frames)} marked in {len(frames)} labelled frames")
    if judged:
        length_s = sum(clip.length / clip.source.fps for clip in judged)
        ranges = sum(len(clip.abnormal_s or ()) for clip in judged)
        notes.append(f"Anomalies: {ranges} time ranges in {length_s:.0f} s of footage; the rest is taken as normal")
    if blank := [number for clip, number in collector.blank_frames if number not in clip.labels]:
        notes.append(f"Left out: {len(blank)} listed frames without a label; if they are empty, add empty_frames=true")
    idle = [clip.name for clip in clips if not clip.labels and clip.abnormal_s is None]
    if idle := idle + [path.name for path, kind in kinds.items() if not kind]:
        notes.append(f"Left out, for want of labels: {', '.join(idle[:6])}{', ...' * (len(idle) > 6)}")
    return notes
