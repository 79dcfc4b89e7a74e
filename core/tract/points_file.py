"""The points file: a track as JSON that people can read and correct."""

import json
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np

from core.media.limits import read_file
from core.runtime.errors import InputError
from core.runtime.files import atomic_write
from core.tract.curves import Points
from core.tract.keypoints import CONTOURS, KEYPOINTS, LANDMARKS, Keypoints, Track

LARGEST_NUMBER = 1e6


def read_points(path: Path) -> Track:
    try:
        document = json.loads(read_file(path))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is not JSON ({error}); correct it or write it again with `tonguetip detect`."
        ) from error
    return track_from_dict(document, str(path))


def write_points(track: Track, path: Path) -> None:
    """Write one line for each point and contour, so that the file is easy to edit."""
    document = track_to_dict(track)
    frames = ",\n".join(_frame_text(frame) for frame in document.pop("frames"))
    with atomic_write(path) as draft:
        draft.write_text(f'{json.dumps(document)[:-1]}, "frames": [\n{frames}\n]}}\n', "utf-8")


def track_to_dict(track: Track) -> dict[str, Any]:
    def to_list(positions: Points | None) -> Any:
        return None if positions is None else np.round(np.asarray(positions, float), 2).tolist()

    frames = [
        {
            "time": round(float(frame.time), 6),
            "points": {name: to_list(point) for name, point in frame.points.items()},
            "confidence": {name: round(float(c), 3) for name, c in frame.confidence.items()},
            "contours": {name: to_list(contour) for name, contour in frame.contours.items()},
        }
        for frame in track.frames
    ]
    return {"width": track.width, "height": track.height, "facing": track.facing, "frames": frames}


def track_from_dict(document: Any, source: str) -> Track:
    """Parse a points document. `source` names it in messages; empty contours are left out."""
    try:
        return _track(document)
    except ValueError as error:
        raise InputError(
            f"In {source}, {error}; correct it or write it again with `tonguetip detect`."
        ) from error


def _frame_text(frame: dict[str, Any]) -> str:
    sections = [f'"time": {frame["time"]}']
    for section in ("points", "confidence", "contours"):
        lines = (f'\n    "{name}": {json.dumps(value)}' for name, value in frame[section].items())
        sections.append(f'"{section}": {{{",".join(lines)}}}')
    return " {" + ",\n  ".join(sections) + "}"


def _track(document: Any) -> Track:
    if not isinstance(document, dict) or not isinstance(document.get("frames"), list):
        raise ValueError('there is no list of "frames"')
    if not document["frames"]:
        raise ValueError('the list of "frames" is empty')
    for side in ("width", "height"):
        if not _is_number(document.get(side)) or document[side] < 1:
            raise ValueError(f'"{side}" is not the picture\'s {side} in pixels')
    if document.get("facing") not in ("left", "right"):
        raise ValueError('"facing" is neither "left" nor "right"')
    frames = tuple(_frame(frame) for frame in document["frames"])
    return Track(round(document["width"]), round(document["height"]), document["facing"], frames)


def _frame(frame: Any) -> Keypoints:
    if not isinstance(frame, dict):
        raise ValueError('a frame is not an object with "points"')
    if not _is_number(frame.get("time", 0)):
        raise ValueError('"time" is not a number of seconds')
    points = _section(frame, "points", KEYPOINTS + LANDMARKS)
    contours = _section(frame, "contours", CONTOURS)
    confidence = _section(frame, "confidence", KEYPOINTS + LANDMARKS + CONTOURS)
    for name, value in confidence.items():
        if value is not None and not (_is_number(value) and 0 <= value <= 1):
            raise ValueError(f'the confidence of "{name}" is not a number from 0 to 1')
    return Keypoints(
        {name: None if p is None else _point(name, p) for name, p in points.items()},
        {name: None if c is None else _contour(name, c) for name, c in contours.items() if c != []},
        {name: float(value) for name, value in confidence.items() if value is not None},
        float(frame.get("time", 0)),
    )


def _section(frame: dict[str, Any], section: str, names: tuple[str, ...]) -> dict[str, Any]:
    entries = frame.get(section) or {}
    if not isinstance(entries, dict):
        raise ValueError(f'"{section}" is not an object of names and values')
    for name in entries:
        if name not in names:
            meant = get_close_matches(name, names, n=1) or names
            raise ValueError(f'"{section}" has the unknown name {name!r} (use {", ".join(meant)})')
    return entries


def _point(name: str, value: Any) -> Points:
    if not (isinstance(value, list) and len(value) == 2 and all(map(_is_number, value))):
        raise ValueError(f'"{name}" has a place that is not [x, y] in pixels')
    return np.array(value, float)


def _contour(name: str, value: Any) -> Points:
    contour = np.array([_point(name, point) for point in value] if isinstance(value, list) else [])
    if len(contour) < 2 or (contour == contour[0]).all():
        raise ValueError(f'"{name}" is not a list of two or more different [x, y] places')
    return contour


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < LARGEST_NUMBER
