"""Still pictures of an item's sounds, for paper."""

from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from core.media.limits import check_pixels
from core.media.picture import Picture, blank, write_png
from core.phonetics.notation import caption
from core.phonetics.words import Phone
from core.pipeline.export import SIZES, STRIP, strip
from core.pipeline.performance import Performance
from core.project.drills import named_phones
from core.project.exports.batch import Batch
from core.project.exports.options import ExportOptions
from core.project.lesson import Item, Lesson
from core.project.pairing import pair
from core.project.scenes import item_clip
from core.project.speaking import perform, perform_pair
from core.project.staging import stage_for
from core.runtime.errors import InputError

CLIP_POSES = 5
STILL_FPS = 60


@dataclass(frozen=True)
class KeyPose:
    time: float
    ipa: str
    marked: bool  # the item's key sound, or where a comparison differs
    part: str = ""  # of a sound that glides


@dataclass(frozen=True, eq=False)
class Series:
    """One utterance, or a clip, as poses in order."""

    name: str
    performance: Performance
    poses: tuple[KeyPose, ...]


def series_of(lesson: Lesson, item: Item) -> list[Series]:
    # A still has no frames, so no closure need be widened to reach one.
    lesson = replace(lesson, appearance=replace(lesson.appearance, fps=STILL_FPS))
    if item.kind == "clip":
        shown = item_clip(lesson, item, sound=False)
        times = (shown.duration * (n + 0.5) / CLIP_POSES for n in range(CLIP_POSES))
        return [Series("", shown, tuple(KeyPose(time, f"{time:.2f} s", False) for time in times))]
    if len(item.utterances) < 2:
        performances = [perform(lesson, said, sound=False) for said in item.utterances]
        marked = [set(named_phones(each.timeline, item.key_sound)) for each in performances]
    else:
        performances = [*perform_pair(lesson, item, sound=False)]
        pauses = pair(performances[0], performances[1], 1, item.key_sound).pauses
        marked = [{pause.phones[side] for pause in pauses} for side in (0, 1)]
    found = []
    for said, performance, phones in zip(item.utterances, performances, marked, strict=True):
        timeline, labels = performance.timeline, dict[Phone, str]()
        narrow = lesson.appearance.notation == "narrow"
        for word in timeline.words:
            written = caption(word, timeline.accent, "narrow" if narrow else "ipa")
            labels |= {
                p: written.text[a:b] for p, (a, b) in zip(word.phones, written.spans, strict=True)
            }
        poses = []
        for phone, keys in groupby(performance.keys, key=lambda key: key[1]):
            moments = [time for time, _ in keys]
            for time, part in zip(
                moments, ("start", "end") if moments[1:] else ("",), strict=False
            ):
                poses.append(KeyPose(time, labels[phone], phone in phones, part))
        found.append(Series(said.text, performance, tuple(poses)))
    return found


def write_strips(batch: Batch, out: Path, options: ExportOptions) -> None:
    """One picture: each item's strip of key poses, one under another."""
    lesson = batch.lesson
    stage = stage_for(lesson, (SIZES[STRIP][0] // 2, SIZES[STRIP][1] // 2), logo=None)
    strips: list[Picture] = []
    width = height = 0
    for _, found in batch.each(lambda item: series_of(lesson, item)):
        for series in found:
            strips.append(strip(series.performance, stage, batch.progress))
            width, height = max(width, strips[-1].shape[1]), height + len(strips[-1])
            check_pixels((width, height), str(out))
    if not strips:
        raise InputError(f"The lesson has no sounds to put in {out}; add some words first.")
    sheet, top = blank((width, height)), 0
    sheet[:] = strips[0][0, 0]
    for each in strips:
        sheet[top : top + len(each), : each.shape[1]] = each
        top += len(each)
    write_png(sheet, out)
