"""Where every reader puts its labels, and what is wrong with them."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from crowdlab.errors import InputError, one_of
from crowdlab.labels.clips import Clip
from crowdlab.labels.footage import Footage
from crowdlab.labels.marks import IGNORE, PERSON, ROLES, FrameLabels, Mark
from crowdlab.records import PERSON_NAMES

_KNOWN_CLASSES = dict.fromkeys(PERSON_NAMES, "person") | {"ignore": "ignore", "crowd": "ignore", "background": "other"}
_MAX_PLACE_PX = 1_000_000
_SHOWN_FAULTS = 20


class Collector:
    def __init__(self, footage: Footage, class_map: str | None, *, empty_frames: bool) -> None:
        """`class_map` is like `worker:person,car:other`."""
        self.footage, self.empty_frames = footage, empty_frames
        pairs = (pair.lower().rpartition(":") for pair in (class_map or "").strip("{}").split(",") if pair.strip())
        self._roles = {name.strip(): role.strip() for name, _, role in pairs}
        for name, role in self._roles.items():
            one_of("Each role in class_map=NAME:ROLE,...", role if name else f":{role}", ROLES)
        self.numbers_people = any(name.isdecimal() and role == "person" for name, role in self._roles.items())
        """Whether the user has said which numbered class is people, so that none need be guessed."""
        self.blank_frames: set[tuple[Clip, int]] = set()
        """Listed by a tool that lists every frame, but without a label."""
        self.model_labelled = False
        self._places: dict[tuple[Path, str], str] = {}
        self._repeats: Counter[tuple[Path, str]] = Counter()

    @contextmanager
    def at(self, file: Path, line: int | None = None) -> Iterator[None]:
        """Notes a fault in the block under this place, and goes on, so that one report lists them all."""
        try:
            yield
        except InputError as error:
            self._note(file, line, str(error).removeprefix(f"{file} "))
        except UnicodeDecodeError:
            self._note(file, line, "it is not UTF-8 text; save it as UTF-8.")
        except (AttributeError, IndexError, OverflowError, TypeError, ValueError) as error:
            self._note(file, line, f"cannot be read: {error}.")
        except KeyError as error:
            self._note(file, line, f"{error} is missing.")

    def role_of(self, name: object, usual: str | None = None) -> int:
        """`usual` is what the format means by this class, where it says."""
        key = str(name).strip().lower()
        if role := self._roles.get(key) or usual or _KNOWN_CLASSES.get(key) or self._roles.get("*"):
            return ROLES[role]
        raise InputError(f"unknown class '{name}'; add class_map='{key}:person', or :other, or :ignore.")

    def frame(self, clip: Clip, number: int, size_px: tuple[object, object] = (0, 0)) -> FrameLabels:
        """The labels of a frame that is known to be labelled. `size_px` is the width and height that they state."""
        height, width = clip.shape_at(number)
        if all(size_px) and (stated := tuple(round(float(str(side))) for side in size_px)) != (width, height):
            raise InputError(f"the labels are for {stated[0]}x{stated[1]} px, and the frame has {width}x{height}.")
        return clip.labels.setdefault(number, FrameLabels())

    def listed(self, clip: Clip, number: int) -> None:
        """For a frame that a labelling tool lists whether or not anyone looked at it."""
        if self.empty_frames:
            self.frame(clip, number).is_counted = True
        else:
            self.blank_frames.add((clip, number))

    def add(self, clip: Clip, number: int, role: int, mark: Mark, *, may_be_outside: bool = False) -> None:
        labels, (height, width), box = self.frame(clip, number), clip.shape_at(number), mark.box
        labels.is_counted = True
        if box.shape != (4,) or not (np.abs(box) < _MAX_PLACE_PX).all():
            raise InputError(f"expected coordinates within {_MAX_PLACE_PX:,} px.")
        if not ((box[2:] > box[:2]).all() or (box[2:] == box[:2]).all()):
            raise InputError("the box is reversed, or has no area.")
        if (box[2:] < -1).any() or (box[:2] > (width + 1, height + 1)).any():
            if may_be_outside:
                return
            raise InputError(f"the {'point' if mark.is_point else 'box'} lies outside the {width}x{height} frame.")
        if role == PERSON:
            labels.marks.append(mark)
        elif role == IGNORE:
            labels.ignored.append(box)

    def raise_faults(self) -> None:
        lines = [
            f"{place}: {key[1]}" + (f" ({self._repeats[key]} in all)" if self._repeats[key] > 5 else "")
            for key, place in self._places.items()
        ]
        if lines:
            rest = [f"and {len(lines) - _SHOWN_FAULTS} more."] if len(lines) > _SHOWN_FAULTS else []
            raise InputError("\n  ".join(["The labels have faults:", *lines[:_SHOWN_FAULTS], *rest]))

    def _note(self, file: Path, line: int | None, words: str) -> None:
        self._repeats[key := (file, words)] += 1
        if (count := self._repeats[key]) == 1:
            self._places[key] = f"{file}, line {line}" if line else str(file)
        elif count <= 5 and line and not self._places[key].endswith(f" {line}"):
            self._places[key] += f", line {line}"


def sized_box(left: object, top: object, width: object, height: object) -> np.ndarray:
    corner, size = np.array([[left, top], [width, height]], float)
    if not (size > 0).all():
        raise InputError("the box is reversed, or has no area.")
    return np.r_[corner, corner + size]
