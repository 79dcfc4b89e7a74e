"""The one picture that stands for a face."""

from itertools import islice
from pathlib import Path

import numpy as np

from core.media.clip import read_clip
from core.media.picture import Picture
from core.runtime.progress import QUIET, Progress
from core.vision.faces.frontal import TEMPLATE, frontalise
from core.vision.faces.landmarks import EYELIDS, STEADY, Landmarks
from core.vision.faces.outline import outline_of
from core.vision.faces.tracking import track_face

_SECONDS = 20  # of a video that are looked through


def best_still(path: Path, progress: Progress = QUIET) -> tuple[Picture, Landmarks]:
    """A photo, or the frame of a video that is nearest to a calm look into the camera."""
    track = track_face(path, progress, _SECONDS)
    seen = [index for run in track.runs for index in range(run.start, run.stop)]
    best = min(seen, key=lambda index: _unrest(track.landmarks[index]))
    return next(islice(read_clip(path), best, None)).picture, track.landmarks[best]


def _unrest(landmarks: Landmarks) -> float:
    """Parted lips, a turned head and shut eyes all count against a frame."""
    frontal = frontalise(landmarks)(landmarks)
    turn = np.abs(frontal[STEADY] - TEMPLATE).mean()
    eyes = np.diff(frontal[EYELIDS].imag)[::2].mean()
    return float(outline_of(frontal).gap + 2 * turn - 2 * min(eyes, 9))
