"""Choose the key poses of an item, for handouts and strips."""

from dataclasses import dataclass, replace
from itertools import groupby

from core.languages.notation import caption
from core.lesson.lesson import Item, Lesson
from core.phonetics.words import Phone
from core.pipeline.drills import named_phones
from core.pipeline.pairing import pair
from core.pipeline.performance import Performance
from core.pipeline.scenes import item_performance
from core.pipeline.utterances import perform, perform_pair
from core.runtime.progress import Progress

CLIP_POSES = 5
STILL_FPS = 60


@dataclass(frozen=True)
class KeyPose:
    time: float
    ipa: str
    marked: bool  # the item's key sound, or where a comparison differs
    part: str = ""  # "start" or "end", for a sound with two key poses, such as a diphthong


@dataclass(frozen=True, eq=False)
class PoseSeries:
    """One utterance, or a clip, as poses in order."""

    name: str
    performance: Performance
    poses: tuple[KeyPose, ...]


def series_of(lesson: Lesson, item: Item, progress: Progress) -> list[PoseSeries]:
    # Closures are lengthened to include a frame. A high frame rate keeps that change small.
    lesson = replace(lesson, appearance=replace(lesson.appearance, fps=STILL_FPS))
    if item.kind == "clip":
        shown = item_performance(lesson, item, sound=False, progress=progress)
        times = (shown.duration * (n + 0.5) / CLIP_POSES for n in range(CLIP_POSES))
        return [
            PoseSeries("", shown, tuple(KeyPose(time, f"{time:.2f} s", False) for time in times))
        ]
    if len(item.utterances) < 2:
        performances = [
            perform(lesson, said, sound=False, progress=progress) for said in item.utterances
        ]
        marked = [set(named_phones(each.timeline, item.key_sound)) for each in performances]
    else:
        performances = [*perform_pair(lesson, item, sound=False, progress=progress)]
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
        found.append(PoseSeries(said.text, performance, tuple(poses)))
    return found
