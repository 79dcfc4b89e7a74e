"""Bring a picture into a lesson as a style, and detect the keypoints that it lacks."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from core.lesson.assets import UserStyle
from core.lesson.files import STYLE_SUFFIX, open_style
from core.lesson.media import Media, read_media
from core.media.limits import read_file
from core.media.picture import Picture, size_of
from core.pipeline.styles import (
    CUTTING,
    build_style,
    flip_facing,
    keypoints_of,
    shown_picture,
    shown_transform,
    with_cut,
    with_notes,
)
from core.render.style import STYLES, RendererSettings, Style, built_in_styles
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress
from core.tract.anatomy import REQUIRED_POINTS, align_head
from core.tract.keypoints import CONTOURS, KEYPOINTS, LANDMARKS, Keypoints, Track
from core.tract.points_file import read_points

_FROM_CONTOURS = {"palate_end", "tongue_body"}  # a rig moves these onto the contours


def load_style(
    name_or_path: str | Path, points: Path | None = None, progress: Progress = QUIET
) -> Style:
    """Import a style and build it for the renderer, where no lesson is needed."""
    return build_style(import_style(name_or_path, points, progress))


def import_style(
    name_or_path: str | Path, points: Path | None = None, progress: Progress = QUIET
) -> UserStyle:
    """A built-in style by name, a style file, or a picture with its keypoints and its layers."""
    name, path = str(name_or_path).lower(), Path(name_or_path)
    if name in built_in_styles():
        if points is None:
            return UserStyle(name)
        path = STYLES / name / "side.svg"
    elif not path.suffix and not path.exists():
        raise InputError(
            f"There is no style called {name_or_path}; "
            f"choose {', '.join(built_in_styles())} or a picture."
        )
    if path.suffix.lower() == STYLE_SUFFIX:
        return open_style(path, progress)
    style = read_style(path, points, progress)
    if style.detected is None:
        style = detect_style(style, progress)
        _warn_of_doubts(style, progress)
    progress.report(CUTTING, 0)
    return with_cut(style)


def read_style(path: Path, points: Path | None = None, progress: Progress = QUIET) -> UserStyle:
    """`points` count as a person's corrections, and the rest are detected. Without `points`
    nothing is detected, so that a picture in which no mouth is found can still be cropped.
    The points that Tonguetip noted in a layered file take the place of detected ones."""
    given = read_points(points) if points else None
    style = with_notes(UserStyle(path.name, read_media(path)))
    picture = shown_picture(style)
    if given is None:
        return style
    _check_fit(given, picture, f"{points} does not fit {path}")
    own, noted = given.frames[0], style.detected
    style = replace(style, facing=given.facing, detected=noted or Keypoints({}, {}), corrected=own)
    if not noted and (found := _detect_missing(style, progress)):
        style = replace(style, detected=found)
        _warn_of_doubts(style, progress)
    try:
        align_head(keypoints_of(style), style.facing)
    except InputError as error:
        raise InputError(f"{points}: {error}") from error
    return style


def detect_style(style: UserStyle, progress: Progress = QUIET) -> UserStyle:
    """Detect the keypoints within the crop. A person's corrections stay."""
    from core.vision.detect import detect_picture

    progress.report("Finding the articulators", 0)
    found = detect_picture(shown_picture(style), style.name, progress=progress)
    detected = found.frames[0].moved(shown_transform(style).inverse())
    return replace(style, detected=detected, facing=flip_facing(found.facing, style.flipped))


def read_weights(path: Path) -> Media:
    """Read weights for the learned renderer, and refuse any other file."""
    from core.render.learned.network import load_motion

    load_motion(learned_renderer(path, "cpu"))
    return Media(path.name, read_file(path))


def learned_renderer(weights: Path | None, device: str) -> RendererSettings:
    """The learned renderer with the weights in a file, or with the shipped ones."""
    return RendererSettings(
        "learned", read_file(weights) if weights else None, str(weights or ""), device
    )


def _check_fit(given: Track, picture: Picture, fault: str) -> None:
    width, height = size_of(picture)
    if (given.width, given.height) != (width, height):
        raise InputError(
            f"{fault}: the points are for {given.width}x{given.height} pixels and the picture has "
            f"{width}x{height}; give the points made for this picture."
        )
    frame, slack = given.frames[0], 0.05 * max(width, height)
    for name, points in {**frame.points, **frame.contours}.items():
        if points is not None and np.any(
            (points < -slack) | (points > np.add((width, height), slack))
        ):
            raise InputError(f"{fault}: {name} lies outside the picture; move it onto the drawing.")


def _detect_missing(style: UserStyle, progress: Progress) -> Keypoints | None:
    """Detect the keypoints, to fill in those that the corrections lack.

    Returns None if none is lacking, or if the corrections are enough for a rig and detection
    fails or disagrees with them.
    """
    known = {*style.corrected.points, *style.corrected.contours}
    if known | {"tongue_body"} >= {*KEYPOINTS, *LANDMARKS, *CONTOURS}:
        return None
    enough = known.issuperset(REQUIRED_POINTS)
    try:
        found = detect_style(style, progress).detected
    except InputError:
        if enough:
            return None
        raise
    assert found
    return found if not enough or _is_same_mouth(style.corrected, found) else None


def _is_same_mouth(given: Keypoints, found: Keypoints) -> bool:
    pairs = ((point, found.points.get(name)) for name, point in given.points.items())
    errors = [np.linalg.norm(a - b) for a, b in pairs if a is not None and b is not None]
    return bool(errors) and bool(np.median(errors) < 0.15 * found.mouth_length())


def _warn_of_doubts(style: UserStyle, progress: Progress) -> None:
    from core.vision.postprocessing import doubtful_points

    assert style.detected
    track = Track(*size_of(shown_picture(style)), style.facing, (style.detected,))
    settled = {*style.corrected.points, *style.corrected.contours, *_FROM_CONTOURS}
    if doubtful := [point for point in doubtful_points(track) if point not in settled]:
        progress.warn(
            f"In {style.name}, {', '.join(doubtful)} may be misplaced; check them in the window."
        )
