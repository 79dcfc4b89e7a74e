"""Sound in memory, and sound files."""

import wave
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from core.runtime.errors import InputError
from core.runtime.files import atomic_write

if TYPE_CHECKING:
    from av import AudioFrame

MAX_RATE = 48_000


@dataclass(frozen=True, eq=False)
class Audio:
    """Mono sound, with samples from -1 to 1."""

    samples: NDArray[np.float32]
    rate: int

    @property
    def duration(self) -> float:
        return len(self.samples) / self.rate


def read_audio(path: Path | str, rate: int | None = None) -> Audio:
    """Read a recording or a video's sound as mono, at its own rate unless one is given."""
    from core.media.container import open_container, packets

    path = Path(path)
    with open_container(path, "recording", "WAV or MP3") as file:
        if not file.streams.audio:
            raise InputError(f"{path} has no sound; choose a recording or a video with sound.")
        stream = file.streams.audio[0]
        frames = (
            frame for packet in packets(file, stream, path) for frame in stream.decode(packet)
        )
        audio = _mix_to_mono(frames, rate or min(stream.rate, MAX_RATE))
    if not len(audio.samples):
        raise InputError(f"{path} holds no sound at all; record it again.")
    return audio


def resample(audio: Audio, rate: int) -> Audio:
    if rate == audio.rate or not len(audio.samples):
        return Audio(audio.samples, rate)
    # Convert a second at a time: given all at once, FFmpeg takes eight times the result's memory.
    starts = range(0, len(audio.samples), audio.rate)
    frames = (audio_frame(Audio(audio.samples[at : at + audio.rate], audio.rate)) for at in starts)
    return with_length(_mix_to_mono(frames, rate), round(audio.duration * rate))


def with_length(audio: Audio, count: int) -> Audio:
    """Cut the sound, or pad it with silence, to `count` samples."""
    kept = audio.samples[:count]
    return Audio(np.pad(kept, (0, count - len(kept))), audio.rate)


def audio_frame(audio: Audio) -> "AudioFrame":
    from av import AudioFrame

    samples = np.ascontiguousarray(audio.samples, np.float32)[None]
    frame = AudioFrame.from_ndarray(samples, format="fltp", layout="mono")
    frame.sample_rate = audio.rate
    return frame


def write_wav(audio: Audio, path: Path) -> None:
    with atomic_write(path) as temporary, wave.open(str(temporary), "wb") as file:
        file.setparams((1, 2, audio.rate, 0, "NONE", ""))
        file.writeframes((audio.samples.clip(-1, 1) * 32767).round().astype("<i2").tobytes())


def _mix_to_mono(frames: "Iterable[AudioFrame]", rate: int) -> Audio:
    from av import AudioResampler

    # Channels are averaged here: FFmpeg's own mix of floats is louder than either channel.
    resampler = AudioResampler(format="fltp", rate=rate)
    pieces = [
        piece.to_ndarray().mean(axis=0)
        for frame in chain(frames, [None])
        for piece in resampler.resample(frame)
    ]
    return Audio(np.concatenate([np.empty(0, np.float32), *pieces]), rate)
