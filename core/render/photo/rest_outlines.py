"""Estimate a video's resting mouth smoothly over time. Done frame by frame, it would jitter."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from core.render.photo.source_face import SourceFace
from core.vision.faces.head_pose import HeadPose
from core.vision.faces.outline import COLUMN_POSITIONS, LipOutline, LipValues, outline_at_rest
from core.vision.faces.tracking import FaceTrack

_SMOOTHING_SECONDS = 0.15  # the deviation of the Gaussian filter


def smooth_rest_outlines(
    track: FaceTrack,
    head_poses: Sequence[HeadPose | None],
    samples: Iterable[tuple[int, SourceFace]],
) -> dict[int, LipOutline]:
    """Return the resting outline for each frame with a face, by frame number.

    `samples` are a few of those frames with corrected lip edges, which give the landmarks' mean
    error.
    """
    rows = {
        n: _flatten(outline_at_rest(pose.outline, pose.shown))
        for n, pose in enumerate(head_poses)
        if pose
    }
    errors = [_flatten(face.rest) - rows[index] for index, face in samples]
    error, rests = np.mean(errors, 0) if errors else 0, {}
    for run in track.runs:
        frames = range(run.start, run.stop)
        rough = np.array([rows[index] for index in frames]) + error
        smooth = cv2.GaussianBlur(rough, (1, 0), 1, sigmaY=_SMOOTHING_SECONDS * track.fps)
        for index, row in zip(frames, smooth, strict=True):
            curves = row[:-2].reshape(-1, len(COLUMN_POSITIONS))
            rests[index] = LipOutline(curves[0], curves[1:], *row[-2:])
    return rests


def _flatten(outline: LipOutline) -> LipValues:
    return np.r_[outline.columns, outline.edges.ravel(), outline.nose, outline.chin]
