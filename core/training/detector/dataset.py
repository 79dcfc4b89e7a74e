"""The real pictures that the detector learns from."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from core.media.clip import read_clip
from core.media.picture import Picture, flatten
from core.media.picture_reading import read_picture
from core.runtime.errors import InputError
from core.runtime.folders import RESOURCES
from core.tract.detector_points import DETECTOR_POINTS, detector_points_of
from core.tract.keypoints import Track
from core.tract.points_file import read_points
from core.training.detector import mri
from core.training.detector.example import DetectorExample
from core.training.detector.mri_masks import masked_clips, read_masks
from core.training.detector.synthetic_drawings import SIZE
from core.vision.crop import tract_extent

# Drawings whose terms allow training, and the user's own. All others are for evaluation only.
TRAINING_DRAWINGS = ("wright-", "openstax", "ccn", "servier", "own-")
MAX_MOUTH_LENGTH = 100  # pixels


def load_dataset(data: Path) -> dict[str, list[DetectorExample]]:
    """Returns the examples of each source, under the names that `batches` uses."""
    scans = [
        e for c in mri.labelled_clips(data, False) for e in _scan_examples(c, mri.read_labels(c))
    ]
    drawings = labelled_drawings(data, held_out=False)
    if not scans and not drawings:
        raise InputError(
            f"{data} has nothing to train on in mri/contours or drawn/labelled; "
            "lay it out as docs/detector.md says."
        )
    drawings += [
        (p.with_name("side.svg"), p) for p in sorted(RESOURCES.glob("styles/*/points.json"))
    ]
    faces = sorted(data.glob("faces/grid/**/*.mp4"))[::4]
    lips = np.isin(DETECTOR_POINTS, ("upper_lip", "lower_lip"))
    return {
        "scans": scans,
        "masked_scans": [
            replace(e, approximate=lips)
            for c in masked_clips(data)
            for e in _scan_examples(c, read_masks(c))
        ],
        "drawings": [make_example(read_picture(path), read_points(p)) for path, p in drawings],
        "photos": [
            DetectorExample(next(read_clip(face)).picture[..., :3].copy(), None) for face in faces
        ],
    }


def labelled_drawings(data: Path, held_out: bool) -> list[tuple[Path, Path]]:
    """Returns the path of each picture with the path of its points file."""
    return [
        (picture, picture.with_suffix(".json"))
        for picture in sorted((data / "drawn" / "labelled").glob("*"))
        if picture.suffix != ".json"
        and picture.with_suffix(".json").exists()
        and picture.name.startswith(TRAINING_DRAWINGS) != held_out
    ]


def make_example(picture: Picture, track: Track) -> DetectorExample:
    """Crops a picture round the mouth, facing left and no finer than the detector can use."""
    colours, marks = flatten(picture)[..., :3], detector_points_of(track.frames[0])
    if track.facing == "right":
        colours, marks = colours[:, ::-1], marks * (-1, 1) + (track.width - 1, 0)
    scale = min(1, MAX_MOUTH_LENGTH / tract_extent(marks)[1])
    colours = cv2.resize(colours, None, None, scale, scale, cv2.INTER_AREA)
    marks = (marks + 0.5) * scale - 0.5
    left, top = np.maximum(tract_extent(marks)[0] - SIZE / 2, 0).astype(int)
    image = colours[top : top + SIZE, left : left + SIZE]
    return DetectorExample(
        image, marks - (left, top), shown=np.where(np.isnan(marks[:, 0]), np.nan, 1)
    )


def _scan_examples(clip: Path, labels: dict[int, mri.MriLabels]) -> list[DetectorExample]:
    frames = [frame.picture[..., :3].copy() for frame in read_clip(clip)]
    return [
        DetectorExample(
            frames[i],
            detector_points_of(keypoints),
            mri.part_map(labels[i], keypoints, frames[i].shape),
        )
        for i, keypoints in mri.implied_keypoints(labels).items()
    ]
