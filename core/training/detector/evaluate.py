"""The detector's figures on speakers and artists that it never trained on, beside baselines."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from core.media.picture import read_picture
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress
from core.tract.curves import Points, at_shares, nearest, resample
from core.tract.keypoints import KEYPOINTS, Keypoints, Track
from core.tract.marks import INDEX, MARKS, marks_of
from core.tract.points_file import read_points
from core.training.detector import mri
from core.training.detector.clip_figures import correction_figures, drawn_clips
from core.training.detector.dataset import labelled_drawings
from core.vision.detect import DOUBTFUL, detect_picture
from core.vision.track import track_clip
from core.vision.verdict import keypoints_of

LABELLED = ("upper_lip", "lower_lip", "uvula")
LABELLED_MARKS = [INDEX[name] for name in LABELLED]
WRONG = 0.1  # of the mouth's length
Figures = dict[str, str]


@dataclass(frozen=True)
class Scan:
    found: Track
    labels: dict[int, mri.Labels]
    truth: dict[int, Keypoints]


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
            found = track_clip(clip, step, device, weights)
            scans.append(Scan(found, labels, mri.implied_keypoints(labels)))
        sections.append(_scan_section(scans, mri.labelled_clips(data, False)))
    if drawings:
        pairs: list[tuple[Keypoints | None, Track]] = []
        for index, (picture, points) in enumerate(drawings):
            progress.report(f"Detecting {picture.name}", 0.4 + 0.2 * index / len(drawings))
            pixels, truth = read_picture(picture), read_points(points)
            try:
                pairs.append((detect_picture(pixels, "", device, weights).frames[0], truth))
            except InputError:
                pairs.append((None, truth))
        sections.append(_drawing_section(pairs, labelled_drawings(data, False)))
        clips_drawn = drawn_clips(drawings, progress.within(0.6, 1), device, weights)
        title = f"Clips made by animating {len(clips_drawn)} of those drawings"
        sections.append(
            _table(title, correction_figures("Ten keypoints", clips_drawn, KEYPOINTS), {})
        )
    return "\n\n".join(sections)


def _scan_section(scans: list[Scan], training: list[Path]) -> str:
    frames = [f for clip in training for f in mri.implied_keypoints(mri.read_labels(clip)).values()]
    baseline = {}
    if frames:
        usual = _mean_pose(marks_of(frame) for frame in frames)
        baseline = _scan_figures([
            replace(s, found=replace(s.found, frames=(usual,) * len(s.found.frames))) for s in scans
        ])  # fmt: skip
    count = sum(len(scan.labels) for scan in scans)
    title = f"MRI: {', '.join(mri.HELD_OUT_SPEAKERS)}; {len(scans)} clips, {count} frames"
    figures = _scan_figures(scans) | {"The labels' own jitter, over the width": _jitter(scans)}
    clips = [(scan.found, scan.truth) for scan in scans]
    figures |= correction_figures("Ten keypoints", clips, KEYPOINTS)
    return _table(title, figures | correction_figures("Lips and uvula", clips, LABELLED), baseline)


def _jitter(scans: list[Scan]) -> str:
    """How far a label lies from the middle of its neighbours in time, scaled to one label's slip.

    Real movement adds to this, so it is the most that the slips can be.
    """
    slips = [
        np.diff([marks_of(scan.truth[j])[LABELLED_MARKS] for j in (i - 1, i, i + 1)], 2, axis=0)
        / scan.found.width
        for scan in scans
        for i in scan.truth
        if i - 1 in scan.truth and i + 1 in scan.truth
    ]
    return f"{np.linalg.norm(slips, axis=-1).mean() / 6**0.5:.2%}" if slips else "-"


def _scan_figures(scans: list[Scan]) -> Figures:
    rows = [
        (s.found.frames[i], s.truth[i], s.labels[i], s.found.width) for s in scans for i in s.truth
    ]
    labelled = np.mean([_misses(found, truth, LABELLED) / width for found, truth, _, width in rows])
    squares = [np.square(_misses(f, truth, KEYPOINTS) / width).sum() for f, truth, _, width in rows]
    onto = np.mean([_off(_tongue(found), labels.lower) for found, _, labels, _ in rows])
    back = np.mean(
        [_off(resample(_tongue(truth), 33), _tongue(found)) for found, truth, *_ in rows]
    )

    def follows(measure: Callable[[Keypoints], float]) -> str:
        series = [np.array([(measure(s.found.frames[i]), measure(s.truth[i])) for i in s.truth])
                  for s in scans]  # fmt: skip
        if min(pairs.std(axis=0).min() for pairs in series) < 1e-9:
            return "-"
        return f"{np.mean([np.corrcoef(pairs.T)[0, 1] for pairs in series]):.2f}"

    return {
        "Lips and uvula, mean error over the width": f"{labelled:.2%}",
        "Tongue contour to the labelled outline": f"{onto:.2f} px",
        "Labelled tongue to the contour": f"{back:.2f} px",
        "Lip gap, mean correlation in a clip": follows(lip_gap),
        "Tongue-to-palate gap, mean correlation in a clip": follows(palate_gap),
        "Equation 4 (the paper: 12.3%)": f"{np.mean(squares):.2%}",
    }


def _drawing_section(
    pairs: list[tuple[Keypoints | None, Track]], training: list[tuple[Path, Path]]
) -> str:
    baseline = {}
    if tracks := [read_points(points) for _, points in training]:
        usual = _mean_pose(_in_page(marks_of(t.frames[0]), t, inward=True) for t in tracks)
        baseline = _drawing_figures([(usual.moved(_onto(truth)), truth) for _, truth in pairs])
    figures = _drawing_figures(pairs)
    errors, confidence = _drawing_errors(pairs)
    for title, chosen in (("Wrong", errors > WRONG), ("Good", errors <= WRONG)):
        flagged, count = int((confidence[chosen] < DOUBTFUL).sum()), int(chosen.sum())
        figures[f"{title} points flagged as doubtful"] = f"{flagged / max(count, 1):.0%} of {count}"
    figures["Drawings refused"] = str(sum(found is None for found, _ in pairs))
    return _table(f"Drawings: {len(pairs)} pictures, {len(errors)} points", figures, baseline)


def _drawing_figures(pairs: Sequence[tuple[Keypoints | None, Track]]) -> Figures:
    errors = _drawing_errors(pairs)[0]
    squares, tongues = [], []
    for found, track in pairs:
        if found is not None:
            truth = track.frames[0]
            names = [n for n in KEYPOINTS if _point(truth, n) is not None]
            misses = _misses(found, truth, names) / track.width
            squares.append(len(KEYPOINTS) * np.square(misses[np.isfinite(misses)]).mean())
            if truth.contours.get("tongue") is not None:
                tongues.append(_off(_tongue(found), _tongue(truth)) / truth.mouth_length())
    return {
        "Median point error over mouth length": f"{np.median(errors):.1%}",
        "Points within 10%": f"{np.mean(errors <= WRONG):.1%}",
        "Tongue contour, mean error over mouth length": f"{np.mean(tongues or np.nan):.1%}",
        "Equation 4 (the paper: 12.3%)": f"{np.mean(squares or np.nan):.2%}",
    }


def _drawing_errors(pairs: Sequence[tuple[Keypoints | None, Track]]) -> Points:
    """Errors and confidences. A labelled point that was not found is wrong, and not flagged."""
    rows: list[tuple[float, float]] = []
    for found, track in pairs:
        found, truth = found or Keypoints({}, {}), track.frames[0]
        names = [name for name, point in truth.points.items() if point is not None]
        misses = _misses(found, truth, names) / truth.mouth_length()
        rows += zip(misses, (found.confidence.get(name, 1) for name in names), strict=True)
    return np.array(rows).T


def _onto(track: Track) -> Callable[[Points], Points]:
    return lambda places: _in_page(places, track, inward=False)


def _in_page(places: Points, track: Track, inward: bool) -> Points:
    """Between pixels and shares of the page, with every head turned to face left."""
    size = np.array([track.width if track.facing == "left" else -track.width, track.height])
    corner = np.array([0 if track.facing == "left" else track.width, 0])
    return (places - corner) / size if inward else places * size + corner


def _mean_pose(marks: Iterable[Points]) -> Keypoints:
    ones = np.ones(len(MARKS))
    return keypoints_of(np.nanmean(list(marks), axis=0), ones, ones, (10**6, 10**6))


def _point(frame: Keypoints, name: str) -> Points | None:
    if name == "tongue_body" and name not in frame.points and "tongue" in frame.contours:
        return at_shares(_tongue(frame), 0.5)
    return frame.points.get(name)


def _misses(found: Keypoints, truth: Keypoints, names: Sequence[str]) -> Points:
    pairs = ((_point(found, name), _point(truth, name)) for name in names)
    return np.array([np.inf if a is None or b is None else np.linalg.norm(a - b) for a, b in pairs])


def _tongue(frame: Keypoints) -> Points:
    return np.asarray(frame.contours["tongue"])


def _off(points: Points, curve: Points) -> float:
    return float(np.linalg.norm(nearest(points, curve)[0] - points, axis=1).mean())


def lip_gap(frame: Keypoints) -> float:
    return float(np.linalg.norm(np.diff(marks_of(frame)[LABELLED_MARKS[:2]], axis=0)))


def palate_gap(frame: Keypoints) -> float:
    tongue = resample(_tongue(frame), 33)[:20]
    roof = np.asarray(frame.contours["palate"])
    return float(np.linalg.norm(nearest(tongue, roof)[0] - tongue, axis=1).min())


def _table(title: str, figures: Figures, baseline: Figures) -> str:
    lines = [f"{title:52}{'detector':>12}{'mean pose':>12}"]
    lines += [
        f"  {name:50}{value:>12}{baseline.get(name, ''):>12}" for name, value in figures.items()
    ]
    return "\n".join(line.rstrip() for line in lines)
