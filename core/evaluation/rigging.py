"""`evaluate rigging`: how other people's drawings speak when nobody corrects them."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from core.animation.built_in import built_in_clip, symbols
from core.languages.registry import DEFAULT_ACCENT
from core.media.picture import Picture, write_png
from core.pipeline.style_import import load_style
from core.render.rig import Rig
from core.render.rig_factory import build_rig
from core.render.sound_check import check_sounds
from core.render.sound_faults import SoundCheck
from core.rigging.matting import colour_difference
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress

FOLDERS = ("drawn/labelled", "drawn/wild")
MARGIN = 12  # pixels on each side
STEADY = 0.15  # the share of what moves that a margin may change
_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
_MARGIN_SOUNDS = ("ɑ", "i", "u", "p", "t", "k", "n", "s")
_VISIBLE = 32  # of 255, in any channel
_NO_WARNINGS = Progress(warn=lambda warning: None)


@dataclass(frozen=True)
class DrawingResult:
    name: str
    check: SoundCheck
    seconds: float  # from the file to the first frame
    changed: float  # the share of what moves that a margin changes


def evaluate_rigging(data: Path, progress: Progress = QUIET) -> str:
    paths = [p for f in FOLDERS for p in sorted((data / f).glob("*")) if p.suffix in _SUFFIXES]
    if not paths:
        raise InputError(f"{data} has no pictures in {' or '.join(FOLDERS)}; name the data folder.")
    lines, results = [], []
    for number, path in enumerate(paths):
        progress.report("Rigging drawings", number / len(paths))
        try:
            results.append(measure_drawing(path))
            lines.append(describe(results[-1]))
        except InputError as error:
            lines.append(f"{path.stem:18} refused: {error}")
    return "\n".join([*lines, "", *totals(results, len(paths))])


def measure_drawing(path: Path) -> DrawingResult:
    start = time.perf_counter()
    style = load_style(path, progress=_NO_WARNINGS)
    rig = build_rig(style)
    rig.draw(built_in_clip("rest").pose)
    seconds = time.perf_counter() - start
    clips = [built_in_clip(symbol, DEFAULT_ACCENT) for symbol in symbols(DEFAULT_ACCENT)]
    with TemporaryDirectory() as folder:
        write_png(_with_margin(style.picture), padded := Path(folder) / "margin.png")
        try:
            changed = changed_share(rig, build_rig(load_style(padded, progress=_NO_WARNINGS)))
        except InputError:
            changed = 1.0
    return DrawingResult(path.stem, check_sounds(style, clips), seconds, changed)


def changed_share(rig: Rig, with_margin: Rig) -> float:
    """Of the pixels that move in either rig, the share that differ visibly between the two.

    A pixel moves if it differs visibly from the picture as it was drawn. The counts are summed
    over several sounds, within the first picture's bounds. No shift is forgiven, so a thin line
    that lands one pixel off counts as changed.
    """
    inner, moved, changed = np.s_[MARGIN:-MARGIN, MARGIN:-MARGIN], 0, 0
    for symbol in _MARGIN_SOUNDS:
        pose = built_in_clip(symbol).pose
        first, second = rig.draw(pose), with_margin.draw(pose)[inner]
        moving = _differs(first, rig.still) | _differs(second, with_margin.still[inner])
        moved += int(moving.sum())
        changed += int((moving & _differs(first, second)).sum())
    return changed / max(moved, 1)


def describe(result: DrawingResult) -> str:
    check, kinds = result.check, dict[str, list[str]]()
    for fault in check.faults:
        kinds.setdefault(fault.kind, []).append(fault.symbol)
    found = [
        f"{kind} ({' '.join(sounds) if len(sounds) < 10 else f'{len(sounds)} sounds'})"
        for kind, sounds in kinds.items()
    ]
    found += [f"lacks {lack}" for lack in check.lacks]
    found += ["not checked (learned renderer)"] * (not check.pixels_checked)
    return (
        f"{result.name:18} {result.seconds:4.1f} s  margin {result.changed:4.0%}  "
        f"{', '.join(found) or 'no fault'}"
    )


def totals(results: Sequence[DrawingResult], count: int) -> list[str]:
    checked = [result.check for result in results if result.check.pixels_checked]
    lines = [
        f"{count} drawings: {count - len(results)} refused, {len(results) - len(checked)} not "
        f"checked, {sum(not check.faults for check in checked)} with no fault in any sound",
        "Drawings with each fault: "
        + _counts([kind for check in checked for kind in {each.kind for each in check.faults}]),
        "Drawings that lack a part: " + _counts([lack for c in checked for lack in c.lacks]),
    ]
    if results:
        seconds, changed = np.array([(each.seconds, each.changed) for each in results]).T
        lines += [
            f"First rig, with detection: median {np.median(seconds):.1f} s, "
            f"longest {seconds.max():.1f} s (the first drawing also loads the networks)",
            f"Share of what moves that a margin of {MARGIN} px changes: median "
            f"{np.median(changed):.0%}, most {changed.max():.0%}, "
            f"under {STEADY:.0%} in {np.count_nonzero(changed < STEADY)}",
        ]
    return lines


def _counts(names: list[str]) -> str:
    return ", ".join(f"{name} {n}" for name, n in Counter(sorted(names)).most_common()) or "none"


def _differs(first: Picture, second: Picture) -> Picture:
    return np.asarray(colour_difference(first, second) > _VISIBLE)


def _with_margin(picture: Picture) -> Picture:
    """The picture with a margin in the median colour of its edge."""
    edge = np.vstack([picture[0], picture[-1], picture[:, 0], picture[:, -1]])
    colour = np.median(edge, axis=0).tolist()
    sides = MARGIN, MARGIN, MARGIN, MARGIN
    return np.asarray(cv2.copyMakeBorder(picture, *sides, cv2.BORDER_CONSTANT, value=colour))
