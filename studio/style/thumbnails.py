"""Draw a thumbnail of every phoneme in a style, with what the check finds wrong in it."""

from dataclasses import dataclass

from core.animation.built_in import built_in_clip
from core.lesson.lesson import Lesson
from core.media.picture import Picture, flatten, resize
from core.pipeline.style_check import every_clip
from core.pipeline.styles import style_of
from core.render.rig_factory import build_rig
from core.render.sound_check import check_sounds
from core.render.sound_faults import SoundCheck
from core.runtime.progress import Progress

_RENDER_SIZE = (560, 560)
THUMBNAIL_SIZE = (200, 152)


@dataclass(frozen=True)
class PhonemeThumbnail:
    symbol: str
    picture: Picture
    fault: str


@dataclass(frozen=True)
class SoundSheet:
    thumbnails: list[PhonemeThumbnail]
    check: SoundCheck


def draw_sheet(lesson: Lesson, progress: Progress) -> SoundSheet:
    clips, style = every_clip(lesson), style_of(lesson)
    check = check_sounds(style, clips, progress)
    rig = build_rig(style, _RENDER_SIZE)
    rest = rig.shape(built_in_clip("rest").pose)
    middle = (rest.points["upper_lip"] + rest.points["uvula"]) / 2 + (0, 12 * rest.scale)
    width = min(round(125 * rest.scale), _RENDER_SIZE[0])
    height = width * THUMBNAIL_SIZE[1] // THUMBNAIL_SIZE[0]
    left, top = (
        int(min(max(centre - side / 2, 0), _RENDER_SIZE[0] - side))
        for centre, side in zip(middle, (width, height), strict=True)
    )
    thumbnails = []
    for number, clip in enumerate(clips):
        progress.report("Drawing every sound", number / len(clips))
        picture = flatten(rig.draw(clip.pose, labelled=False))
        thumbnail = resize(picture[top : top + height, left : left + width], THUMBNAIL_SIZE)
        faults = "\n".join(fault.sentence for fault in check.faults_of(clip.symbol))
        thumbnails.append(PhonemeThumbnail(clip.symbol, thumbnail, faults))
    return SoundSheet(thumbnails, check)
