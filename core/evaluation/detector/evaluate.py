"""`evaluate detector`: accuracy on held-out speakers and artists, beside a mean-pose baseline."""

from contextlib import suppress
from pathlib import Path

from core.evaluation.detector.corrections import correction_metrics, track_animated_drawings
from core.evaluation.detector.corruptions import corrupt_drawing
from core.evaluation.detector.drawings import corrupted_section, drawing_section
from core.evaluation.detector.metrics import format_table
from core.evaluation.detector.scans import ScanResult, scan_section
from core.media.picture import Picture
from core.media.picture_reading import read_picture
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress
from core.tract.keypoints import KEYPOINTS, Keypoints
from core.tract.points_file import read_points
from core.training.detector import mri
from core.training.detector.dataset import labelled_drawings
from core.vision.detect import detect_picture
from core.vision.track import track_clip


def evaluate_detector(
    data: Path, progress: Progress = QUIET, *, weights: Path | None = None, device: str = "auto"
) -> str:
    clips, drawings = mri.labelled_clips(data, True), labelled_drawings(data, True)
    if not clips and not drawings:
        raise InputError(
            f"{data} has nothing held out in mri/contours or drawn/labelled; "
            "lay it out as docs/detector.md says."
        )
    sections = []
    if clips:
        scans = []
        for index, clip in enumerate(clips):
            step = progress.within(0.4 * index / len(clips), 0.4 * (index + 1) / len(clips))
            labels = mri.read_labels(clip)
            detected = track_clip(clip, step, device, weights)
            scans.append(ScanResult(detected, labels, mri.implied_keypoints(labels)))
        sections.append(scan_section(scans, mri.labelled_clips(data, False)))
    if drawings:

        def detect(picture: Picture) -> Keypoints | None:
            with suppress(InputError):
                return detect_picture(picture, "", device, weights).frames[0]
            return None

        originals, corrupted = [], []
        for index, (path, points) in enumerate(drawings):
            progress.report(f"Detecting {path.name}", 0.4 + 0.3 * index / len(drawings))
            picture, truth = read_picture(path), read_points(points)
            originals.append((detect(picture), truth))
            corrupted += [
                (detect(copy), moved) for copy, moved in corrupt_drawing(picture, truth, index)
            ]
        sections += [
            drawing_section(originals, labelled_drawings(data, False)),
            corrupted_section(corrupted),
        ]
        animated_clips = track_animated_drawings(drawings, progress.within(0.7, 1), device, weights)
        title = f"Clips made by animating {len(animated_clips)} of those drawings"
        sections.append(
            format_table(title, correction_metrics("Ten keypoints", animated_clips, KEYPOINTS), {})
        )
    return "\n\n".join(sections)
