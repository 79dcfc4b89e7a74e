"""Spread a person's corrections of a few frames over the whole clip."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from core.runtime.errors import InputError
from core.tract.curves import Points, resample
from core.tract.keypoints import CONTOURS, Keypoints, Track
from core.tract.marks import NAMED

# The detector's mistake at a point is taken to have three parts: one that lasts the whole clip,
# one that returns whenever the articulator is in the same place, and one of that frame alone.
# These are their sizes in mouth lengths. A large correction is put down to the first two.
LASTING, RETURNING, PASSING = 0.018, 0.012, 0.008
CLICK = 0.8  # pixels: in a coarse clip, nobody can place a point more exactly
SAME_PLACE = 0.08  # mouth lengths
ALONG_CONTOUR = 0.12  # how far a corrected point drags its contour, in mouth lengths
LATEST = 0.1  # seconds by which a corrected frame's time may be off
ROUNDING = 0.02  # pixels by which a file differs from what was detected
ON_CONTOUR = {
    "tongue": ("tongue_tip", "tongue_body", "tongue_root"),
    "palate": ("alveolar_ridge", "palate_end", "uvula"),
    "pharynx_wall": (),
}


def spread_corrections(track: Track, corrections: Mapping[int, Keypoints]) -> Track:
    """`track` is as detected, and `corrections` hold only what was changed, by frame index.

    A corrected frame gets exactly what the person gave. A point set to None goes from every frame
    that has no correction of it.
    """
    mouth = float(np.median([frame.mouth_length() for frame in track.frames]))
    frames = track.frames
    points = [dict(frame.points) for frame in frames]
    contours = [dict(frame.contours) for frame in frames]
    for name in NAMED:
        given = {i: c.points[name] for i, c in corrections.items() if name in c.points}
        spread = _spread([frame.points.get(name) for frame in frames], given, mouth)
        for frame_points, point in zip(points, spread, strict=True) if given else ():
            frame_points[name] = point
    for name in CONTOURS:
        given = {i: c.contours[name] for i, c in corrections.items() if name in c.contours}
        dragged = [_dragged(f, name, p, mouth) for f, p in zip(frames, points, strict=True)]
        for frame_contours, contour in zip(contours, _spread(dragged, given, mouth), strict=True):
            if contour is not None or name in frame_contours:
                frame_contours[name] = contour
    checked = {i: dict.fromkeys(correction.points, 1.0) for i, correction in corrections.items()}
    corrected = (
        Keypoints(points[i], contours[i], {**frame.confidence, **checked.get(i, {})}, frame.time)
        for i, frame in enumerate(frames)
    )
    return replace(track, frames=tuple(corrected))


def corrections_in(given: Track, detected: Track, source: str) -> dict[int, Keypoints]:
    """What a points file changes, for the frames at its times. It may hold any or all frames."""
    if (given.width, given.height) != (detected.width, detected.height):
        raise InputError(
            f"{source} is for {given.width}x{given.height} pixels, not {detected.width}x"
            f"{detected.height}; use the points file that belongs to this picture or clip."
        )
    times = np.array([frame.time for frame in detected.frames])
    corrections = {}
    for frame in given.frames:
        index = int(np.abs(times - frame.time).argmin())
        if index in corrections or abs(times[index] - frame.time) > LATEST:
            raise InputError(
                f"In {source}, the time {frame.time:g} is not that of a frame of its own; "
                "give each frame the time in seconds that `tonguetip detect` wrote."
            )
        found = detected.frames[index]
        corrections[index] = Keypoints(
            _changed(frame.points, found.points), _changed(frame.contours, found.contours)
        )
    return corrections


def _changed(
    given: Mapping[str, Points | None], found: Mapping[str, Points | None]
) -> dict[str, Points | None]:
    def same(a: Points | None, b: Points | None) -> bool:
        if a is None or b is None:
            return a is b
        return a.shape == b.shape and np.allclose(a, b, rtol=0, atol=ROUNDING)

    return {name: place for name, place in given.items() if not same(place, found.get(name))}


def _spread(
    found: list[Points | None], given: Mapping[int, Points | None], mouth: float
) -> list[Points | None]:
    """One point or contour through the clip."""
    if not given:
        return found
    placed = {index: place for index, place in given.items() if place is not None}
    seen = [place for place in found if place is not None]
    if not placed or len(seen) < len(found):
        nearest = (min(placed or given, key=lambda i: abs(i - at)) for at in range(len(found)))
        return [given.get(at, given[index]) for at, index in enumerate(nearest)]
    count = seen[0].size // 2
    detected = np.array([_as_points(place, count) for place in seen]) / mouth
    misses = np.array([_as_points(p, count) / mouth - detected[i] for i, p in placed.items()])
    passing = float(np.hypot(PASSING, CLICK / mouth))
    spread = (detected + _expected_misses(detected, list(placed), misses, passing)) * mouth
    return [given.get(at, place.reshape(seen[0].shape)) for at, place in enumerate(spread)]


def _expected_misses(detected: Points, rows: list[int], misses: Points, passing: float) -> Points:
    """Gaussian-process regression from the corrected rows to all, for each point of a contour."""
    apart = np.linalg.norm(detected[:, None] - detected[rows], axis=-1).transpose(2, 0, 1)
    shared = LASTING**2 + RETURNING**2 * np.exp(-0.5 * (apart / SAME_PLACE) ** 2)
    surprise = np.square(misses).mean(axis=(0, 2)) / (LASTING**2 + RETURNING**2 + passing**2)
    shared *= np.maximum(surprise, 1)[:, None, None]
    noisy = shared[:, rows] + passing**2 * np.eye(len(rows))
    return (shared @ np.linalg.solve(noisy, misses.transpose(1, 0, 2))).transpose(1, 0, 2)


def _as_points(place: Points, count: int) -> NDArray[np.float64]:
    return place.reshape(-1, 2) if place.size == 2 * count else resample(place, count)


def _dragged(
    frame: Keypoints, name: str, points: Mapping[str, Points | None], mouth: float
) -> Points | None:
    """The contour, bent to follow the corrected points that lie on it."""
    if (contour := frame.contours.get(name)) is None:
        return None
    moved = contour.copy()
    for handle in ON_CONTOUR[name]:
        before, after = frame.points.get(handle), points.get(handle)
        if before is not None and after is not None and after is not before:
            reach = max(ALONG_CONTOUR * mouth, float(np.linalg.norm(after - before)))
            pull = np.exp(-0.5 * np.square(contour - before).sum(axis=1) / reach**2)
            moved += pull[:, None] * (after - before)
    return moved
