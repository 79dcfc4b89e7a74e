"""`evaluate parts`: how well the layers proposed for unseen drawings follow their edges."""

from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from core.media.picture import from_array
from core.media.picture_reading import read_picture
from core.rigging.metric_image import MetricGrid, MetricImage
from core.rigging.segmentation import PARTS, segment
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress
from core.tract.anatomy import align_head
from core.tract.curves import Points, distances, resample
from core.tract.points_file import read_points
from core.training.detector.dataset import labelled_drawings
from core.training.parts.examples import GRID, misplace, random_example
from core.vision.detect import detect_picture

HEADS = 200
_UNSEEN = 10**9  # a seed that training does not use
_TOLERANCE = 1.0  # millimetres
# The parts whose outline each labelled contour follows.
_CONTOUR_PARTS = {
    "tongue": ("tongue",),
    "palate": ("head", "upper_teeth", "soft_palate"),
    "pharynx_wall": ("head",),
}


def evaluate_parts(
    data: Path | None, progress: Progress = QUIET, *, weights: Path | None = None
) -> str:
    """Real drawings are measured only if `data` is given."""
    drawings = labelled_drawings(data, held_out=True) if data else []
    if data and not drawings:
        raise InputError(
            f"{data} has nothing held out in drawn/labelled; lay it out as docs/detector.md says."
        )
    sections = [_synthetic_section(weights, progress.within(0, 0.5))]
    if drawings:
        sections.append(_drawing_section(drawings, weights, progress.within(0.5, 1)))
    return "\n\n".join(sections)


def _synthetic_section(weights: Path | None, progress: Progress) -> str:
    counts, heads = np.zeros((len(PARTS), 4)), 0
    for index in range(HEADS):
        progress.report("Cutting synthetic heads", index / HEADS)
        random = np.random.default_rng([_UNSEEN, index])
        example = random_example(random)
        keypoints = misplace(example.keypoints, random).moved(GRID.place)
        try:
            to_head = align_head(keypoints, "left")
        except InputError:  # the product would refuse such points
            continue
        image = segment(from_array(example.picture[..., ::-1]), keypoints, "left", weights)
        truth = MetricImage(example.parts, to_head.inverse()).on(image.grid, cv2.INTER_NEAREST)
        parts, heads = image.pixels.argmax(axis=2), heads + 1
        for part, row in enumerate(counts):
            found, true = parts == part, truth == part
            errors = _distances(_edge(true, image.grid), _edge(found, image.grid))
            row += (
                (found & true).sum(),
                (found | true).sum(),
                sum(errors <= _TOLERANCE),
                len(errors),
            )
    title = f"Synthetic heads, with misplaced points: {heads}"
    lines = [f"{title:48}{'overlap':>10}{f'edge within {_TOLERANCE:g} mm':>20}"]
    for name, (both, either, near, edge) in zip(PARTS, counts, strict=True):
        lines.append(f"  {name:46}{both / max(either, 1):10.1%}{near / max(edge, 1):20.1%}")
    return "\n".join(lines)


def _drawing_section(
    drawings: list[tuple[Path, Path]], weights: Path | None, progress: Progress
) -> str:
    """Measures from each labelled contour to the edge of its part, and to the detected contour.

    A label follows the middle of a line and a part ends at its outer edge, so even a perfect cut
    is half a line's width away.
    """
    errors: dict[tuple[str, str], list[float]] = defaultdict(list)
    for index, (path, points) in enumerate(drawings):
        progress.report(f"Cutting {path.name}", index / len(drawings))
        picture, truth = read_picture(path), read_points(points).frames[0]
        track = detect_picture(picture)
        detected, to_head = track.frames[0], align_head(track.frames[0], track.facing)
        image = segment(picture, detected, track.facing, weights)
        for name, parts in _CONTOUR_PARTS.items():
            label, guess = truth.contours.get(name), detected.contours.get(name)
            if label is not None and guess is not None:
                label = resample(to_head(label), 50)
                mask = np.isin(image.pixels.argmax(axis=2), [PARTS.index(part) for part in parts])
                errors[name, "parts"] += _distances(label, _edge(mask, image.grid)).tolist()
                errors[name, "detector"] += distances(label, to_head(guess)).tolist()
    title = f"Drawings, with detected points: {len(drawings)}"
    lines = [f"{title:48}{'median':>10}{'within 2 mm':>20}"]
    for (name, method), values in errors.items():
        row, near = f"{name}, by the {method}", np.mean(np.less_equal(values, 2))
        lines.append(f"  {row:46}{np.median(values):7.2f} mm{near:20.1%}")
    return "\n".join(lines)


def _edge(mask: NDArray[np.bool_], grid: MetricGrid) -> Points:
    """The points, in millimetres, that lie between a pixel of the mask and one outside it."""
    across = np.argwhere(np.diff(mask, axis=1))[:, ::-1] + (0.5, 0)
    down = np.argwhere(np.diff(mask, axis=0))[:, ::-1] + (0, 0.5)
    return grid.place.inverse()(np.vstack([across, down]))


def _distances(points: Points, edge: Points) -> NDArray[np.float64]:
    return np.asarray(KDTree(edge).query(points)[0])
