"""Build the stage for a lesson's appearance. The preview and every export are drawn on it."""

from contextlib import suppress
from dataclasses import fields, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from core.lesson.assets import FaceDrawing, MouthSet, UserStyle
from core.lesson.lesson import Appearance, Lesson, Portrait
from core.lesson.media import Media, on_disk
from core.media.limits import MAX_FRAME_PIXELS, check_pixels
from core.media.picture import Picture, Size
from core.media.picture_reading import decode_picture
from core.pipeline.mouth_sets import pictures_of
from core.pipeline.portraits import photo_of
from core.pipeline.styles import style_of
from core.render.fonts import FONT_ENDINGS, family_of, missing_scripts
from core.render.front.artist_mouth import MOUTH_POINTS
from core.render.look import ArtistFace, Look, colours_of
from core.render.options import LookOptions
from core.render.skin_tones import has_skin_tones
from core.render.stage import Stage
from core.render.style import Style
from core.runtime.errors import InputError

if TYPE_CHECKING:
    from core.render.front.mouth_set import MouthPictures
    from core.render.photo.view import Photo


def stage_for(
    lesson: Lesson, size: Size | None = None, words_share: float | None = None, **changes: Any
) -> Stage:
    """`changes` are to the lesson's `Appearance`. The last few stages are cached."""
    appearance = replace(lesson.appearance, size=size or lesson.appearance.size, **changes)
    # A stage does not depend on the frame rate, so that is left out of the cache's key.
    return _stage(style_of(lesson), replace(appearance, fps=Appearance.fps), words_share)


def frame_size(lesson: Lesson) -> Size:
    """A bare frame has the size of its picture."""
    return stage_for(lesson).size if lesson.appearance.bare else lesson.appearance.size


def check_look(lesson: Lesson) -> None:
    """Raise `InputError` for an unusable style or look, without the wait for a stage."""
    check_pixels(lesson.appearance.size, "The lesson's frame", MAX_FRAME_PIXELS)
    colours_of(look_of(lesson.appearance))
    style_of(lesson)


def look_of(appearance: Appearance) -> Look:
    """The same options, with the user's files decoded."""
    options = {field.name: getattr(appearance, field.name) for field in fields(LookOptions)}
    options["font"] = _family(appearance.font, appearance.font_file)
    return Look(**options, logo=picture_of(appearance.logo), face=_face(appearance))


@lru_cache(maxsize=4)
def picture_of(media: Media | None) -> Picture | None:
    """The decoded picture, or None if there is none or it was damaged in the project file."""
    return decode_picture(media.data, media.name) if media and not media.missing else None


def shows_skin_tone(style: UserStyle, appearance: Appearance) -> bool:
    """Whether a built-in face with colour is shown, from the front or the side."""
    return appearance.front == "built_in" if style.picture else has_skin_tones(style.name)


def font_warnings(lesson: Lesson) -> list[str]:
    """A sentence for each font that the lesson needs and this computer lacks."""
    appearance, warnings = lesson.appearance, []
    family = _family(appearance.font, appearance.font_file)
    wanted = appearance.font_file.name if appearance.font_file else appearance.font
    if wanted and not family:
        warnings.append(f'The font "{wanted}" is not available here, so Noto Sans takes its place.')
    texts = [lesson.title, *(item.note + item.label for item in lesson.items)]
    for script in missing_scripts("".join(texts), family):
        warnings.append(f"No installed font has {script}, so its letters are boxes; install one.")
    return warnings


@lru_cache(maxsize=6)
def _stage(style: Style, appearance: Appearance, words_share: float | None) -> Stage:
    check_pixels(appearance.size, "The lesson's frame", MAX_FRAME_PIXELS)
    return Stage(style, look_of(appearance), words_share)


def _face(appearance: Appearance) -> "ArtistFace | MouthPictures | Photo | None":
    """The user's own front view, or None if it is the built-in one or was damaged."""
    match appearance.front_face:
        case FaceDrawing(file, mouth) if (picture := picture_of(file)) is not None:
            return ArtistFace(picture, dict(zip(MOUTH_POINTS, mouth, strict=True)))
        case MouthSet() as mouths:
            return pictures_of(mouths)
        case Portrait() as portrait:
            return photo_of(portrait)
    return None


@lru_cache(maxsize=8)
def _family(name: str, file: Media | None) -> str:
    """The font's family, or "" if it is not available. `name` is never taken as a path."""
    with suppress(InputError):
        if file:
            with on_disk(file) as path:
                return family_of(str(path))
        if name and not name.lower().endswith(FONT_ENDINGS):
            return family_of(name)
    return ""
