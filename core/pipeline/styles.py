"""From a style's name, or a user's picture and points, to a style."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from core.media.layers import decode_layers
from core.media.limits import read_file
from core.media.picture import Picture, decode_picture, size_of
from core.media.svg import is_svg
from core.render.style import STYLES, Style, built_in_styles
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress
from core.tract.keypoints import CONTOURS, KEYPOINTS, LANDMARKS, Track
from core.tract.points_file import read_points
from core.vision.parts.layers import LAYERS, stacked


def load_style(
    name_or_path: str | Path, points: Path | None = None, progress: Progress = QUIET
) -> Style:
    """Whatever `points` leaves out is detected."""
    name, path = str(name_or_path), Path(name_or_path)
    if name.lower() in built_in_styles():
        if points is None:
            return _built_in(name.lower())
        path = STYLES / name.lower() / "side.svg"
    elif not path.suffix and not path.exists():
        raise InputError(
            f"There is no style called {name}; choose {', '.join(built_in_styles())} or a picture."
        )
    given = read_points(points) if points else None
    picture, layers, redraw = _read(path)
    if given:
        _check_fit(given, picture, f"{points} does not fit {path}")
    track = _completed(given, picture, str(path), progress)
    style = Style(picture, track.frames[0], track.facing, layers, redraw=redraw)
    try:
        style.head  # noqa: B018  Points that make no head are named here, with their file.
    except InputError as error:
        raise InputError(f"{points or path}: {error}") from error
    return style


@cache
def _built_in(name: str) -> Style:
    return replace(load_style(STYLES / name / "side.svg", STYLES / name / "points.json"), name=name)


def _read(path: Path) -> tuple[Picture, Mapping[str, Picture], partial[dict[str, Picture]] | None]:
    data = read_file(path)
    draw = partial(decode_layers, data, str(path), LAYERS)
    if layers := draw():
        return stacked(layers), layers, draw if is_svg(data) else None
    return decode_picture(data, str(path)), {}, None


def _check_fit(given: Track, picture: Picture, fault: str) -> None:
    width, height = size_of(picture)
    if (given.width, given.height) != (width, height):
        raise InputError(
            f"{fault}: the points are for {given.width}x{given.height} pixels and the picture has "
            f"{width}x{height}; give the points made for this picture."
        )
    frame, slack = given.frames[0], 0.05 * max(width, height)
    for name, spots in {**frame.points, **frame.contours}.items():
        if spots is not None and np.any(
            (spots < -slack) | (spots > np.add((width, height), slack))
        ):
            raise InputError(f"{fault}: {name} lies outside the picture; move it onto the drawing.")


def _completed(given: Track | None, picture: Picture, name: str, progress: Progress) -> Track:
    if given:
        known = {*given.frames[0].points, *given.frames[0].contours, "tongue_body"}
        if known >= {*KEYPOINTS, *LANDMARKS, *CONTOURS}:
            return given
    from core.vision.detect import detect_picture

    progress.report("Finding the articulators", 0)
    found = detect_picture(picture, name)
    if given is None:
        return found
    own, seen = given.frames[0], found.frames[0]
    merged = replace(
        own, points={**seen.points, **own.points}, contours={**seen.contours, **own.contours}
    )
    return replace(given, frames=(merged,))
