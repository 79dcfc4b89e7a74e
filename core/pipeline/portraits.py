"""A teacher's own face in a lesson, as its front view or saying a recording."""

import weakref
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from core.lesson.assets import Portrait
from core.lesson.lesson import Lesson, Utterance
from core.lesson.media import Media, on_disk, read_media
from core.media.audio import Audio, read_audio
from core.media.clip import is_clip
from core.media.picture import encode_png, size_of
from core.media.picture_reading import decode_picture
from core.pipeline.utterances import perform
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress

# Whatever needs PyTorch is imported only once a lesson has a portrait.
if TYPE_CHECKING:
    from core.networks.lawdnet import LawDNet
    from core.pipeline.lipsync import Dubbing
    from core.render.photo.view import Photo

SAMPLE_TEXT = "My father thinks we should buy a few more maps."
_SILENT_RATE = 16_000


def read_portrait(path: Path, progress: Progress = QUIET) -> Portrait:
    """Read a photo or a video. A video's most neutral frame is used as the front view."""
    from core.vision.faces.still import best_still

    media = read_media(path, sound=False)
    picture, points = best_still(path, progress)
    landmarks = tuple((round(point.real, 2), round(point.imag, 2)) for point in points.tolist())
    if not is_clip(path):
        return Portrait(media, landmarks)
    return Portrait(Media(f"{path.stem}.png", encode_png(picture)), landmarks, video=media)


def photo_of(portrait: Portrait | None) -> "Photo | None":
    """The front view, or None if the portrait is absent, not shown or damaged."""
    if portrait is None or not portrait.shown or portrait.picture.missing:
        return None
    from core.render.photo.view import Photo
    from core.vision.faces.landmarks import MESH_INDICES, is_face

    picture = decode_picture(portrait.picture.data, portrait.picture.name)
    landmarks = np.array([complex(*point) for point in portrait.landmarks])
    if len(landmarks) != len(MESH_INDICES) or not is_face(landmarks, size_of(picture)):
        raise InputError(f"The face in {portrait.picture.name} is marked wrongly; load it again.")
    return Photo(picture, landmarks, _model(portrait.weights).generator)


def dubbing_of(lesson: Lesson, progress: Progress = QUIET) -> "Dubbing":
    """The portrait saying its recording or, without one, its text in the lesson's voice."""
    from core.pipeline.lipsync import lipsync

    portrait = lesson.appearance.portrait
    assert portrait
    text, audio, timeline = portrait.text.strip(), None, None
    if portrait.recording and not text:
        with on_disk(portrait.recording) as path:
            audio = read_audio(path)
    else:
        said = Utterance(text or SAMPLE_TEXT, recording=portrait.recording)
        performance = perform(lesson, said, progress=progress)
        timeline, audio = performance.timeline, performance.audio
        silence = np.zeros(round(timeline.duration * _SILENT_RATE), np.float32)
        audio = audio or Audio(silence, _SILENT_RATE)
    with ExitStack() as files:
        face = files.enter_context(on_disk(portrait.video or portrait.picture))
        dubbing = lipsync(face, audio, _model(portrait.weights), timeline, progress=progress)
        # Frames are read on demand, so the file must last as long as the scene.
        weakref.finalize(dubbing.scene.frame, files.pop_all().close)
    return dubbing


def with_portrait(lesson: Lesson, portrait: Portrait | None) -> Lesson:
    return replace(lesson, appearance=replace(lesson.appearance, portrait=portrait))


@lru_cache(maxsize=2)
def _model(weights: Media | None) -> "LawDNet":
    from core.networks.lipsync_weights import load_lawdnet

    if weights is None or weights.missing:
        return load_lawdnet()
    with on_disk(weights) as path:
        return load_lawdnet(path)
