"""Sound in memory, and sound files."""

import wave
from collections.abc import Iterable, Iterator, Sequence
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
QUIET_CHANNEL = 0.1  # of the loudest channel's level; a quieter one is taken to be unused
ANTIPHASE = -0.2  # the correlation with the loudest channel below which one is inverted
JITTER_SECONDS = 0.03  # timestamps may be this far out with no gap in the sound
RESTART_SECONDS = 0.5  # a timestamp that goes back further than this starts a new clock


@dataclass(frozen=True, eq=False)
class Audio:
    """Mono sound, with samples from -1 to 1."""

    samples: NDArray[np.float32]
    rate: int

    @property
    def duration(self) -> float:
        return len(self.samples) / self.rate


def read_audio(path: Path | str, rate: int | None = None) -> Audio:
    """Read a recording or a video's sound as mono, at its own rate unless one is given.

    A video's sound keeps its time against the frames of `read_clip`, with silence in any gaps.
    """
    from core.media.container import (
        open_container,
        packets,
        picture_stream,
        sound_lead,
        start_seconds,
    )

    path = Path(path)
    with open_container(path, "recording", "WAV or MP3") as file:
        if not file.streams.audio:
            raise InputError(f"{path} has no sound; choose a recording or a video with sound.")
        stream = file.streams.audio[0]
        frames = (
            frame for packet in packets(file, stream, path) for frame in stream.decode(packet)
        )
        picture_start = start_seconds(picture_stream(file))
        origin = None if picture_start is None else picture_start - sound_lead(file)
        rate = rate or min(stream.rate, MAX_RATE)
        audio = mix_to_mono(list(_in_time(_resampled(frames, rate), origin)), rate)
    if not len(audio.samples):
        raise InputError(f"{path} holds no sound at all; record it again.")
    return audio


def resample(audio: Audio, rate: int) -> Audio:
    if rate == audio.rate or not len(audio.samples):
        return Audio(audio.samples, rate)
    # Convert a second at a time: given all at once, FFmpeg takes eight times the result's memory.
    starts = range(0, len(audio.samples), audio.rate)
    frames = (audio_frame(Audio(audio.samples[at : at + audio.rate], audio.rate)) for at in starts)
    pieces = [piece.to_ndarray()[0] for piece in _resampled(frames, rate)]
    samples = np.concatenate([np.empty(0, np.float32), *pieces])
    return with_length(Audio(samples, rate), round(audio.duration * rate))


def with_length(audio: Audio, count: int) -> Audio:
    """Cut the sound, or pad it with silence, to `count` samples."""
    kept = audio.samples[:count]
    return Audio(np.pad(kept, (0, count - len(kept))), audio.rate)


def join_sounds(sounds: Sequence[tuple[Audio | None, int]], fps: float) -> Audio:
    """Join sounds, or silences, each of which lasts its number of frames."""
    edges = np.round(np.cumsum([0, *(frames for _, frames in sounds)]) * MAX_RATE / fps).astype(int)
    samples = np.zeros(edges[-1], np.float32)
    for (audio, _), start, end in zip(sounds, edges, edges[1:], strict=False):
        if audio:
            samples[start:end] = with_length(resample(audio, MAX_RATE), end - start).samples
    return Audio(samples, MAX_RATE)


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


def save_samples(audio: Audio, path: Path) -> None:
    """Keep the sound exactly, for `load_samples`."""
    with path.open("wb") as file:
        np.savez(file, samples=audio.samples, rate=audio.rate)


def load_samples(path: Path) -> Audio:
    with np.load(path) as saved:
        return Audio(saved["samples"], int(saved["rate"]))


def mix_to_mono(pieces: Sequence[NDArray[np.float32]], rate: int) -> Audio:
    """Join pieces of shape (channels, samples), and average the channels that are in use.

    A channel that is wired the wrong way round is inverted, as it would cancel the others.
    """
    if not pieces:
        return Audio(np.empty(0, np.float32), rate)
    products = np.array([piece @ piece.T for piece in pieces], np.float64).sum(axis=0)
    levels = np.sqrt(products.diagonal())
    signs = np.where(products[levels.argmax()] < ANTIPHASE * levels * levels.max(), -1, 1)
    in_use = max(1, np.count_nonzero(levels >= QUIET_CHANNEL * levels.max()))
    weights = (signs / in_use).astype(np.float32)
    return Audio(np.concatenate([weights @ piece for piece in pieces]), rate)


def _resampled(frames: "Iterable[AudioFrame]", rate: int) -> "Iterator[AudioFrame]":
    from av import AudioResampler

    resampler = AudioResampler(format="fltp", rate=rate)
    for frame in chain(frames, [None]):
        yield from resampler.resample(frame)


def _in_time(frames: "Iterable[AudioFrame]", origin: float | None) -> Iterator[NDArray[np.float32]]:
    """Yield each frame's samples, padded or cut so that they fall at their time after `origin`."""
    count = 0
    for frame in frames:
        samples = np.asarray(frame.to_ndarray(), np.float32)
        if frame.time is not None:
            reached = count / frame.rate
            if origin is None or frame.time - origin < reached - RESTART_SECONDS:
                origin = frame.time - reached
            gap = round((frame.time - origin) * frame.rate) - count
            if not count or abs(gap) > JITTER_SECONDS * frame.rate:
                samples = np.pad(samples, ((0, 0), (gap, 0))) if gap > 0 else samples[:, -gap:]
        count += samples.shape[1]
        yield samples
