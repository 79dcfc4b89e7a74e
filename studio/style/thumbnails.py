"""Draw a thumbnail of every phoneme in a style, and check its closure or gap."""

from dataclasses import dataclass

from core.animation.built_in import built_in_clip
from core.animation.clip import Clip
from core.animation.contact import find_fault
from core.languages.registry import inventory
from core.lesson.lesson import Lesson
from core.media.picture import Picture, flatten, resize
from core.pipeline.clip_sets import clip_set_of
from core.pipeline.styles import style_of
from core.render.airway_check import check_airway
from core.render.rig import Rig
from core.render.rig_factory import build_rig
from core.runtime.progress import Progress

_RENDER_SIZE = (560, 560)
THUMBNAIL_SIZE = (200, 152)


@dataclass(frozen=True)
class PhonemeThumbnail:
    symbol: str
    picture: Picture
    fault: str


def _airway_fault(clip: Clip, picture: Picture, rig: Rig) -> str:
    airway = check_airway(picture, rig.shape(clip.pose))
    if clip.manner in ("plosive", "affricate", "nasal") and airway.mouth_open:
        return f"/{clip.symbol}/ does not close the mouth in this picture; check the points."
    # Lip and tongue may touch the teeth in /f/ and /θ/, as the air passes between the teeth.
    if not clip.closes and clip.place not in ("labiodental", "dental") and not airway.mouth_open:
        return f"/{clip.symbol}/ shows no gap for the air in this picture; check the points."
    return ""


def draw_thumbnails(lesson: Lesson, progress: Progress) -> list[PhonemeThumbnail]:
    accent, clips, style = lesson.speech.accent, clip_set_of(lesson), style_of(lesson)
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
    for number, sound in enumerate(sounds := inventory(accent)):
        progress.report("Drawing every sound", number / len(sounds))
        clip, built_in = clips.clip(sound.symbol, accent), built_in_clip(sound.symbol, accent)
        picture = flatten(rig.draw(clip.pose, labelled=False))
        problem = find_fault(built_in, clip.pose) or ""
        # A narrow gap cannot be measured in the pixels of a blurred picture.
        if not (problem or style.is_soft):
            problem = _airway_fault(clip, picture, rig)
        thumbnail = resize(
            picture[top : top + height, left : left + width],
            THUMBNAIL_SIZE,
        )
        thumbnails.append(PhonemeThumbnail(sound.symbol, thumbnail, problem))
    return thumbnails
