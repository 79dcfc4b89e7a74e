"""Encode scenes as MP4, WebM or ProRes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, cycle
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer

from core.media.audio import Audio, audio_frame, resample, with_length
from core.media.limits import MAX_FRAME_PIXELS, check_pixels
from core.media.picture import is_opaque
from core.media.prores import ProResFrame
from core.media.scene import Frame, Scene
from core.media.yuv import YuvFrame
from core.runtime.parallel import parallel_map

SOUND_RATE = 48_000
_BUFFERS = 3  # one frame is converted while one waits and one is encoded
SILENCE = Audio(np.zeros(0, np.float32), SOUND_RATE)
COLOUR_TAGS = {
    "colorspace": "bt709",
    "color_primaries": "bt709",
    "color_trc": "iec61966-2-1",  # sRGB, which the pictures are; "bt709" looks pale on a Mac
    "color_range": "tv",
}
REORDERED_FRAMES = 2  # x264 stores a frame up to this many places after the one at which it shows
X264_PARAMETERS = (
    "rc-lookahead=4:sync-lookahead=0",  # a shorter lookahead uses a third less memory
    "b-adapt=0:scenecut=0:weightp=0:subme=1",  # a mouth has no cuts or fades: a third less time
    "cpu-independent=1",  # otherwise the same frames can encode differently in each export
)


@dataclass(frozen=True)
class VideoFormat:
    container: str
    container_options: dict[str, str]
    video: str
    video_options: dict[str, str]
    sound: str
    transparency: bool


MP4 = VideoFormat(
    "mp4",
    {"movflags": "+faststart"},
    "libx264",
    {"preset": "veryfast", "crf": "20", "x264-params": ":".join(X264_PARAMETERS)},
    "aac",
    False,
)
WEBM = VideoFormat(
    "webm",
    {},
    "libvpx-vp9",
    {"deadline": "realtime", "cpu-used": "8", "row-mt": "1", "crf": "24", "b": "0"},
    "libopus",
    True,
)
PRORES = VideoFormat(
    "mov",
    {},
    "prores_ks",
    # A fixed quantiser of 4, in FFmpeg's units of 118, saves the encoder its search for one.
    {"profile": "4444", "vendor": "apl0", "flags": "+qscale", "global_quality": str(4 * 118)},
    "pcm_s16le",
    True,
)
VIDEO_FORMATS = {".mp4": MP4, ".webm": WEBM, ".mov": PRORES}


@dataclass(frozen=True)
class VideoPart:
    """Videos to be shown in turn, with one sound for them all. A title starts a chapter."""

    videos: Sequence[Path]
    audio: Audio | None
    title: str = ""


def write_video(
    frames: Iterable[tuple[Scene, int, Frame]],
    path: Path,
    video_format: VideoFormat,
    fps: float,
    sound: bool,
) -> None:
    """Encode `frames`, each of which comes with its scene and its number in that scene.

    Frames are drawn and converted on this thread, and encoded on another. Two threads that both
    ran Python would spend much of their time waiting for the interpreter's lock.
    """
    options, frames = dict(video_format.container_options), iter(frames)
    first = next(frames)
    check_pixels(size := first[2].size, "The video", MAX_FRAME_PIXELS)
    transparent = video_format.transparency and not is_opaque(first[2].picture())
    buffers = [
        ProResFrame(size) if video_format is PRORES else YuvFrame(size, transparent)
        for _ in range(_BUFFERS)
    ]

    def converted() -> Iterator[tuple[Scene | None, av.VideoFrame | None]]:
        before, in_turn = None, cycle(buffers)
        for scene, number, frame in chain([first], frames):
            video = None
            # Each frame of ProRes stands alone, so a held one is a copy of the last.
            if video_format is not PRORES or frame.changes_since(before):
                (buffer := next(in_turn)).show(frame)
                before, video = frame, buffer.video
            yield scene if number == 0 else None, video

    with av.open(f"file:{path}", "w", video_format.container, container_options=options) as file:
        encoder = _Encoder(file, video_format, buffers[0].video, fps, sound)
        for _ in parallel_map(lambda each: encoder.add(*each), converted(), 1, _BUFFERS - 2):
            pass
        encoder.finish()


def join_videos(parts: Iterable[VideoPart], path: Path, fps: float, sound: bool) -> None:
    """Copy the pictures of MP4s from `write_video`, of one size, and encode the parts' sound."""
    options = dict(MP4.container_options)
    with av.open(f"file:{path}", "w", MP4.container, container_options=options) as file:
        tracks = None
        for part in parts:
            for number, video in enumerate(part.videos):
                with av.open(f"file:{video}", format=MP4.container) as source:
                    pictures = source.streams.video[0]
                    if tracks is None:
                        copy = file.add_stream_from_template(pictures)
                        tracks = _Tracks(file, MP4, fps, sound)
                    if number == 0:
                        tracks.begin(part.title, part.audio)
                    _copy_packets(source.demux(pictures), copy, tracks)
        if tracks:
            tracks.finish()


def _copy_packets(packets: Iterable[av.Packet], stream: av.VideoStream, tracks: "_Tracks") -> None:
    first, unit = tracks.frames, 1 / tracks.rate
    for packet in packets:
        if packet.pts is not None and packet.time_base:
            shown = first + round(packet.pts * packet.time_base / unit)
            packet.stream, packet.time_base, packet.duration = stream, unit, 1
            packet.pts, packet.dts = shown, tracks.frames - REORDERED_FRAMES
            tracks.add([packet])


class _Tracks:
    """Writes the sound and the chapters in step with the pictures, whose stream is added first."""

    def __init__(
        self, file: OutputContainer, video_format: VideoFormat, fps: float, sound: bool
    ) -> None:
        self._file, self.rate, self.frames = file, _frame_rate(fps), 0
        self._sound: av.AudioStream | None = None
        if sound:
            stream = file.add_stream(video_format.sound, SOUND_RATE, layout="mono", bit_rate=96_000)
            assert isinstance(stream, av.AudioStream)
            self._sound = stream
        self._pending_samples = SILENCE.samples
        self._titles: dict[int, str] = {}

    def begin(self, title: str, audio: Audio | None) -> None:
        if title:
            # The first chapter of an MP4 has to start at 0.
            self._titles[self.frames if self._titles else 0] = title
        if self._sound:
            self._pending_samples = resample(audio or SILENCE, SOUND_RATE).samples

    def add(self, pictures: Sequence[av.Packet]) -> None:
        """Go on by one frame."""
        self._file.mux(pictures)
        if self._sound:
            start, end = (round(SOUND_RATE * (self.frames + n) / self.rate) for n in (0, 1))
            piece = audio_frame(with_length(Audio(self._pending_samples, SOUND_RATE), end - start))
            piece.pts, piece.time_base = start, Fraction(1, SOUND_RATE)
            self._pending_samples = self._pending_samples[end - start :]
            self._file.mux(self._sound.encode(piece))
        self.frames += 1

    def finish(self, pictures: Sequence[av.Packet] = ()) -> None:
        self._file.mux(pictures)
        if self._sound:
            self._file.mux(self._sound.encode(None))
        ends, unit = [*self._titles, self.frames][1:], 1 / self.rate
        self._file.set_chapters(
            [
                {"id": n, "start": n, "end": end, "time_base": unit, "metadata": {"title": title}}
                for (n, title), end in zip(self._titles.items(), ends, strict=True)
            ]
        )


class _Encoder:
    def __init__(
        self,
        file: OutputContainer,
        video_format: VideoFormat,
        first: av.VideoFrame,
        fps: float,
        sound: bool,
    ) -> None:
        video = file.add_stream(
            video_format.video, _frame_rate(fps), video_format.video_options | COLOUR_TAGS
        )
        assert isinstance(video, av.VideoStream)
        video.width, video.height = first.width, first.height
        video.pix_fmt = first.format.name
        # With frame threads, the ProRes encoder would still be reading the frame that is reused.
        video.thread_type = "SLICE" if video_format is PRORES else "FRAME"
        self._video, self._tracks = video, _Tracks(file, video_format, fps, sound)
        self._last: list[av.Packet] = []

    def add(self, begun: Scene | None, frame: av.VideoFrame | None) -> None:
        """`begun` is the scene that starts with this frame, if any. None repeats the last frame."""
        if begun:
            self._tracks.begin(begun.title, begun.audio)
        number, unit = self._tracks.frames, 1 / self._tracks.rate
        if frame:
            frame.pts, frame.time_base = number, unit
            self._last = self._video.encode(frame)
        else:
            (held,) = self._last
            held.time_base, held.pts, held.dts, held.duration = unit, number, number, 1
        self._tracks.add(self._last)

    def finish(self) -> None:
        self._tracks.finish(self._video.encode(None))


def _frame_rate(fps: float) -> Fraction:
    return Fraction(fps).limit_denominator(1001)
