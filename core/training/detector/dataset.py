"""The mix of real and invented pictures that the detector learns from."""

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor

from core.media.clip import read_clip
from core.media.picture import Picture, flatten, read_picture
from core.runtime.errors import InputError
from core.runtime.folders import RESOURCES
from core.tract.keypoints import Track
from core.tract.marks import INDEX, MARKS, marks_of
from core.tract.points_file import read_points
from core.training.detector import mri
from core.training.detector.augment import cropped, reprinted, rescanned
from core.training.detector.drawings import invent_drawing, invent_mouthless
from core.training.detector.example import UNKNOWN_PART, Example
from core.training.detector.losses import Targets
from core.training.detector.mri_masks import masked_clips, read_masks
from core.vision.crop import SIDE, standardised

# Drawings whose terms allow training, and the user's own. All others are for evaluation only.
TRAINING_DRAWINGS = ("wright-", "openstax", "ccn", "servier", "own-")
SHARES = {
    "invented": 0.48,
    "scans": 0.265,
    "masked_scans": 0.13,
    "drawings": 0.06,
    "mouthless": 0.04,
    "photos": 0.025,
}
MIRRORED = 0.06  # a head that faces right counts as none, which is how facing is told
STORED_MOUTH = 100  # pixels


@dataclass(frozen=True)
class Dataset:
    scans: list[Example]
    masked_scans: list[Example]
    drawings: list[Example]
    photos: list[Example]

    def batch(self, size: int, random: Generator) -> tuple[Tensor, Targets]:
        examples = [self._example(random) for _ in range(size)]
        pictures = [
            standardised((rescanned if example.scan else reprinted)(example.colours, random))
            for example in examples
        ]
        nowhere = np.full((len(MARKS), 2), -1e3)
        unknown = np.full((SIDE // 2, SIDE // 2), UNKNOWN_PART)
        return torch.from_numpy(np.stack(pictures)).permute(0, 3, 1, 2), Targets(
            _stacked([nowhere if e.marks is None else e.marks for e in examples]).float(),
            _stacked([example.shown for example in examples]).float(),
            _stacked([unknown if e.parts is None else e.parts for e in examples]).long(),
        )

    def _example(self, random: Generator) -> Example:
        chances = np.array(list(SHARES.values()))
        source = random.choice(list(SHARES), p=chances / chances.sum())
        if real := getattr(self, source, None):
            example = real[random.integers(len(real))]
        else:
            example = (invent_mouthless if source == "mouthless" else invent_drawing)(random)
        example = cropped(example, random)
        if example.rough_lips and example.marks is not None:
            example.marks[[INDEX["upper_lip"], INDEX["lower_lip"]]] = np.nan
        if random.random() < MIRRORED:
            turned = np.rot90(example.colours[:, ::-1], int(random.choice([0, 0, 0, 0, 1, 2, 3])))
            return Example(turned.copy(), None, scan=example.scan)
        return example


def load_dataset(data: Path) -> Dataset:
    scans = [e for c in mri.labelled_clips(data, False) for e in _scans(c, mri.read_labels(c))]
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
    return Dataset(
        scans,
        [replace(e, rough_lips=True) for c in masked_clips(data) for e in _scans(c, read_masks(c))],
        [_drawing(read_picture(picture), read_points(points)) for picture, points in drawings],
        [Example(next(read_clip(face)).picture[..., :3].copy(), None) for face in faces],
    )


def labelled_drawings(data: Path, held_out: bool) -> list[tuple[Path, Path]]:
    """Each picture with its points file."""
    return [
        (picture, picture.with_suffix(".json"))
        for picture in sorted((data / "drawn" / "labelled").glob("*"))
        if picture.suffix != ".json"
        and picture.with_suffix(".json").exists()
        and picture.name.startswith(TRAINING_DRAWINGS) != held_out
    ]


def _stacked(arrays: list[NDArray[np.generic]]) -> Tensor:
    return torch.from_numpy(np.stack(arrays))


def _scans(clip: Path, labels: dict[int, mri.Labels]) -> list[Example]:
    frames = [frame.picture[..., :3].copy() for frame in read_clip(clip)]
    return [
        Example(
            frames[i], marks_of(found), mri.part_map(labels[i], found, frames[i].shape), scan=True
        )
        for i, found in mri.implied_keypoints(labels).items()
    ]


def _drawing(picture: Picture, track: Track) -> Example:
    scale = STORED_MOUTH / track.frames[0].mouth_length()
    colours = cv2.resize(flatten(picture)[..., :3], None, None, scale, scale, cv2.INTER_AREA)
    marks = (marks_of(track.frames[0]) + 0.5) * scale - 0.5
    example = Example(colours, marks, shown=np.where(np.isnan(marks[:, 0]), np.nan, 1))
    if track.facing == "left":
        return example
    mirrored = marks * (-1, 1) + (colours.shape[1] - 1, 0)
    return replace(example, colours=colours[:, ::-1].copy(), marks=mirrored)
