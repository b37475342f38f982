"""Reads and checks scene files. Every refusal names the key and the reason."""

import itertools
import logging
from pathlib import Path
from typing import Any

import numpy as np
import shapely
import yaml

from crowdlab.errors import InputError, suggestion
from crowdlab.scene.parts import Ground, Line, Zone
from crowdlab.scene.view import FORMAT_VERSION, Scene

log = logging.getLogger(__name__)

MAX_FILE_BYTES = 1_000_000
_MAX_COORDINATE_PX, _MAX_COORDINATE_M = 1_000_000, 100_000_000
_MAX_POINTS = 10_000
_MAX_NAMED, _MAX_NAME_LENGTH, _MAX_GROUND_POINTS = 100, 80, 20
_POLYGON = "a polygon of three or more [x, y] points, like [[0, 0], [9, 0], [9, 9]]"
_MAX_GROUND_MISFIT = 0.1
"""Of the ground points' extent."""


def read_scene(path: Path) -> Scene:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError("it is too large for a scene file; the limit is 1 MB.")
        return _scene(yaml.load(path.read_bytes(), _Loader) or {}, path)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except OSError as error:
        raise InputError(f"Cannot read the scene file {path}: {error.strerror}.") from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error


class _Loader(yaml.SafeLoader):
    """Keeps keys as typed, where YAML would make `no` false, and refuses a repeat, where it would drop the first."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode) or key.value.lower() in seen:
                raise InputError(f"the key on line {key.start_mark.line + 1} is not a name, or is given twice.")
            seen.add(key.value.lower())
            key.tag = key.tag if key.value == "<<" else "tag:yaml.org,2002:str"
        return super().construct_mapping(node, deep)


def _scene(content: Any, path: Path) -> Scene:
    parts = _keyed(content, "", ("version", "ignore", "zones", "lines", "ground"))
    if not parts:
        log.warning("%s is empty, so it has no effect.", path)
    if parts.get("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise InputError(f"this crowdlab reads scene files of version {FORMAT_VERSION} only.")
    polygons = parts.get("ignore") or []
    if not isinstance(polygons, list) or sum(len(p) for p in polygons if isinstance(p, list)) > _MAX_POINTS:
        raise InputError(f"'ignore' must be a list of polygons, with at most {_MAX_POINTS:,} points in all.")
    ignore = (_points(points, f"'ignore' item {n}", 3, _POLYGON) for n, points in enumerate(polygons, 1))
    return Scene(
        tuple(polygon.round().astype(np.int32) for polygon in ignore),
        tuple(itertools.starmap(_zone, _named(parts, "zones", "{desk: {polygon: [[0, 0], [9, 0], [9, 9]]}}"))),
        tuple(itertools.starmap(_line, _named(parts, "lines", "{door: [[0, 0], [0, 9]]}"))),
        _ground(parts["ground"]) if parts.get("ground") else None,
    )


def _keyed(content: Any, place: str, keys: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(content, dict):
        raise InputError(f"{place or 'it'} must hold keys, of {', '.join(keys)}.")
    parts = {key.lower(): value for key, value in content.items()}
    for key in sorted(parts.keys() - keys):
        advice = suggestion(key, keys, f"the keys are {', '.join(keys)}.")
        raise InputError(f"unknown key '{key}'{place and f' in {place}'}; {advice}")
    return parts


def _named(parts: dict[str, Any], key: str, example: str) -> list[tuple[str, Any]]:
    named = parts.get(key) or {}
    if not isinstance(named, dict) or len(named) > _MAX_NAMED:
        raise InputError(f"'{key}' must give each one a name, like {example}, and may hold up to {_MAX_NAMED}.")
    for name in named:
        if not (0 < len(name) <= _MAX_NAME_LENGTH and name.isprintable()):
            raise InputError(
                f"a name in '{key}' must be 1 to {_MAX_NAME_LENGTH} printable characters, not {name!r:.99}."
            )
    return list(named.items())


def _zone(name: str, content: Any) -> Zone:
    content = {"polygon": content} if isinstance(content, list) else content
    parts = _keyed(content, f"'zones.{name}'", ("polygon", "restricted", "max_people"))
    polygon = _points(parts.get("polygon"), f"'zones.{name}.polygon'", 3, _POLYGON)
    if not shapely.Polygon(polygon).is_valid:
        raise InputError(f"'zones.{name}.polygon' crosses itself or has no area; give its corners in order around it.")
    restricted, max_people = parts.get("restricted", False), parts.get("max_people")
    if not isinstance(restricted, bool):
        raise InputError(f"'zones.{name}.restricted' must be true or false.")
    if max_people is not None and (type(max_people) is not int or max_people < 0):
        raise InputError(f"'zones.{name}.max_people' must be a whole number from 0 up.")
    return Zone(name, polygon, restricted, max_people)


def _line(name: str, content: Any) -> Line:
    shape = "two different [x, y] points, like [[0, 0], [0, 9]]"
    ends = _points(content, f"'lines.{name}'", 2, shape)
    if len(ends) > 2 or (ends[0] == ends[1]).all():
        raise InputError(f"'lines.{name}' must be {shape}.")
    return Line(name, ends)


def _ground(content: Any) -> Ground:
    parts, shape = _keyed(content, "'ground'", ("pixels", "metres")), f"4 to {_MAX_GROUND_POINTS} [x, y] points"
    pixels = _points(parts.get("pixels"), "'ground.pixels'", 4, shape)
    metres = _points(parts.get("metres"), "'ground.metres'", 4, shape, _MAX_COORDINATE_M)
    if not len(pixels) == len(metres) <= _MAX_GROUND_POINTS:
        raise InputError(f"'ground.pixels' and 'ground.metres' must be the same {shape}.")
    for key, points in (("pixels", pixels), ("metres", metres)):
        if not any(map(_is_quadrilateral, itertools.combinations(points, 4))):
            raise InputError(f"'ground.{key}' needs four points of which no three lie on one line.")
    ground = Ground(pixels, metres)
    if not np.abs(ground.to_metres(pixels) - metres).max() <= _MAX_GROUND_MISFIT * np.ptp(metres, axis=0).max():
        raise InputError("'ground' fits no flat floor; give 'pixels' and 'metres' in the same order.")
    return ground


def _is_quadrilateral(corners: tuple[np.ndarray, ...]) -> bool:
    triangles = np.array(list(itertools.combinations(corners, 3)))
    return bool(
        np.abs(np.linalg.det(triangles[:, 1:] - triangles[:, :1])).min() > 1e-3 * np.ptp(corners, axis=0).max() ** 2
    )


def _points(points: Any, place: str, fewest: int, shape: str, limit: float = _MAX_COORDINATE_PX) -> np.ndarray:
    def is_point(point: Any) -> bool:
        return (
            isinstance(point, list)
            and len(point) == 2
            and all(type(value) in (int, float) and abs(value) <= limit for value in point)
        )

    if isinstance(points, list) and len(points) > _MAX_POINTS:
        raise InputError(f"{place} has over {_MAX_POINTS:,} points.")
    if not isinstance(points, list) or len(points) < fewest or not all(map(is_point, points)):
        raise InputError(f"{place} must be {shape}.")
    return np.array(points, float)
