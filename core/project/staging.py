"""From a lesson's appearance to the stage on which the preview and every export are drawn."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from core.media.limits import MAX_FRAME_PIXELS, check_pixels
from core.media.picture import Picture, Size, decode_picture
from core.project.lesson import Appearance, Lesson
from core.project.media import Media, on_disk
from core.project.portraits import photo_of
from core.project.styles import style_of
from core.render.fonts import FONT_ENDINGS, family_of, missing_scripts
from core.render.front.likeness import MOUTH_POINTS
from core.render.look import Face, Look
from core.render.stage import Stage
from core.render.style import Style
from core.runtime.errors import InputError


def stage_for(lesson: Lesson, size: Size | None = None, **changes: Any) -> Stage:
    """`changes` are to the lesson's `Appearance`. The last few stages are kept."""
    appearance = replace(lesson.appearance, size=size or lesson.appearance.size, **changes)
    return _stage(style_of(lesson), replace(appearance, fps=Appearance.fps))  # one for any rate


def look_of(appearance: Appearance) -> Look:
    return Look(
        view=appearance.view,
        size=appearance.size,
        mirrored=appearance.mirrored,
        notation=appearance.notation,
        captions=appearance.captions,
        pitch=appearance.pitch,
        cues=Look.cues if appearance.cues is None else appearance.cues,
        font=_family(appearance.font, appearance.font_file),
        ground=appearance.ground or Look.ground,
        ink=appearance.ink or Look.ink,
        accent=appearance.highlight or Look.accent,
        logo=picture_of(appearance.logo),
        face=photo_of(appearance.portrait) or _face(appearance),
        bare=appearance.bare,
    )


@lru_cache(maxsize=4)
def picture_of(media: Media | None) -> Picture | None:
    """None too for a picture that was damaged in the project file, as opening it has said."""
    return decode_picture(media.data, media.name) if media and not media.missing else None


def font_faults(lesson: Lesson) -> list[str]:
    """A sentence for each font that the lesson needs and this computer lacks."""
    appearance, faults = lesson.appearance, []
    family = _family(appearance.font, appearance.font_file)
    wanted = appearance.font_file.name if appearance.font_file else appearance.font
    if wanted and not family:
        faults.append(f'The font "{wanted}" is not available here, so Noto Sans takes its place.')
    texts = [lesson.title, *(item.note + item.label for item in lesson.items)]
    for script in missing_scripts("".join(texts), family):
        faults.append(f"No installed font has {script}, so its letters are boxes; install one.")
    return faults


@lru_cache(maxsize=6)
def _stage(style: Style, appearance: Appearance) -> Stage:
    check_pixels(appearance.size, "The lesson's frame", MAX_FRAME_PIXELS)
    return Stage(style, look_of(appearance))


def _face(appearance: Appearance) -> Face | None:
    face = appearance.face
    if face is None or (picture := picture_of(face.picture)) is None:
        return None
    return Face(picture, dict(zip(MOUTH_POINTS, face.mouth, strict=True)))


@lru_cache(maxsize=8)
def _family(name: str, file: Media | None) -> str:
    """A name from a project file is never taken as a path."""
    with suppress(InputError):
        if file:
            with on_disk(file) as path:
                return family_of(str(path))
        if name and not name.lower().endswith(FONT_ENDINGS):
            return family_of(name)
    return ""
