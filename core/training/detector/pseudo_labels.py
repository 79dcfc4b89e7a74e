"""Self-training: unlabelled pictures, labelled with a trained detector's confident marks.

The teacher labels clean crops, and the student must find the same marks in augmented ones.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from core.media.clip import read_clip
from core.media.picture import Picture
from core.media.picture_reading import read_picture
from core.runtime.errors import InputError
from core.runtime.progress import Progress
from core.tract.detector_points import DETECTOR_POINTS
from core.training.detector.dataset import make_example
from core.training.detector.example import DetectorExample
from core.vision.detect import detect_picture

FRAME_STRIDE = 29  # neighbouring frames of a clip are too alike to be worth using
MIN_CONFIDENCE = 0.6


def pseudo_labelled_examples(
    data: Path, teacher: Path | None, device: str, progress: Progress
) -> dict[str, list[DetectorExample]]:
    """Returns the examples of each source, under the names that `batches` uses."""

    def label(pictures: Iterable[Picture]) -> list[DetectorExample]:
        examples = []
        for picture in pictures:
            with suppress(InputError):
                track = detect_picture(picture, "", device, teacher)
                confidence = track.frames[0].confidence
                approximate = np.array(
                    [confidence.get(mark, 1) < MIN_CONFIDENCE for mark in DETECTOR_POINTS]
                )
                approximate |= np.equal(DETECTOR_POINTS, "nose_tip")  # a scan may end short of it
                examples.append(replace(make_example(picture, track), approximate=approximate))
        return examples

    clips, scans = sorted(data.glob("mri/vcv/*.mp4")), []
    for index, clip in enumerate(clips):
        progress.report(f"Labelling {clip.name}", index / len(clips))
        scans += label(
            frame.picture for frame in islice(read_clip(clip), FRAME_STRIDE, None, FRAME_STRIDE)
        )
    drawings = sorted(data.glob("drawn/wright-mccloy/*.png"))
    return {
        "pseudo_labelled_scans": scans,
        "pseudo_labelled_drawings": label(map(read_picture, drawings)),
    }
