"""The landmarks of a face through a clip."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.media.clip import read_clip
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress
from core.vision.faces.landmarks import MESH_INDICES, FaceFinder, Landmarks


@dataclass(frozen=True, eq=False)
class FaceTrack:
    times: NDArray[np.float64]
    landmarks: Landmarks  # a row a frame, NaN where it has no face

    @property
    def runs(self) -> list[slice]:
        """The stretches of frames that show the face."""
        seen = np.pad(~np.isnan(self.landmarks[:, 0]), 1)
        return [slice(*ends) for ends in np.flatnonzero(np.diff(seen)).reshape(-1, 2).tolist()]

    @property
    def fps(self) -> float:
        """The mean frame rate, or 25 for a still picture."""
        return max(len(self.times) - 1, 1) / max(float(self.times[-1]), 0.04)

    def nearest(self, times: ArrayLike) -> NDArray[np.intp]:
        """The index of the frame nearest to each time."""
        return np.searchsorted((self.times[1:] + self.times[:-1]) / 2, np.asarray(times))


def track_face(path: Path, progress: Progress = QUIET, seconds: float = np.inf) -> FaceTrack:
    """Track a face through the first `seconds` of a clip. A still picture has one frame."""
    finder, times, rows = FaceFinder(progress), [], []
    for frame in read_clip(path, progress):
        if frame.time > seconds:
            break
        found = finder.find(frame.picture)
        times.append(frame.time)
        rows.append(np.full(len(MESH_INDICES), complex(np.nan, np.nan)) if found is None else found)
    track = FaceTrack(np.array(times), np.array(rows, np.complex64))
    if not track.runs:
        raise InputError(
            f"No face can be found in {path.name}; use a photo or video of a real face from the "
            "front, with the eyes and the mouth in view."
        )
    return track
