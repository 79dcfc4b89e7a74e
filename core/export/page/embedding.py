"""Pictures, sounds and letters as data URLs."""

import base64
import io
from collections.abc import Iterable

import av
import numpy as np
from PIL import Image

from core.export.formats import at_most
from core.media.audio import Audio, audio_frame, resample
from core.media.picture import Picture, resize, size_of, to_rgba
from core.media.typeface import FONT_FILE

PICTURE_SIDE = 320
SOUND_RATE, SOUND_BITS = 24_000, 56_000
LEVELS = 64  # bars in the outline of a sound


def data_url(data: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def picture_url(picture: Picture | None, side: int | None = PICTURE_SIDE) -> str:
    if picture is None:
        return ""
    if side:
        picture = resize(picture, at_most(size_of(picture), side))
    encoded = io.BytesIO()
    Image.fromarray(to_rgba(picture)).save(encoded, "WEBP", quality=80, method=0)
    return data_url(encoded.getvalue(), "image/webp")


def sound_url(audio: Audio) -> str:
    encoded = io.BytesIO()
    with av.open(encoded, "w", "mp4") as file:
        stream = file.add_stream("aac", SOUND_RATE, layout="mono", bit_rate=SOUND_BITS)
        assert isinstance(stream, av.AudioStream)
        file.mux(stream.encode(audio_frame(resample(audio, SOUND_RATE))))
        file.mux(stream.encode(None))
    return data_url(encoded.getvalue(), "audio/mp4")


def levels_of(audio: Audio | None) -> tuple[float, ...]:
    """The peak of each equal part of the sound, as a share of the highest."""
    if audio is None:
        return ()
    parts = np.array_split(np.abs(audio.samples), LEVELS)
    peaks = np.array([part.max(initial=0) for part in parts], float)
    return tuple((peaks / max(peaks.max(), 1e-6)).round(2).tolist())


def font_url(letters: Iterable[str]) -> str:
    """Our font with only these letters."""
    from fontTools import subset

    features = ["ccmp", "mark", "mkmk", "kern"]
    choices = subset.Options(flavor="woff", layout_features=features, name_IDs=["*"])
    encoded = io.BytesIO()
    with subset.load_font(str(FONT_FILE), choices) as typeface:
        subsetter = subset.Subsetter(choices)
        subsetter.populate(text="".join(letters))
        subsetter.subset(typeface)
        subset.save_font(typeface, encoded, choices)
    return data_url(encoded.getvalue(), "font/woff")
