"""Decode a video as a player shows it: upright, with square pixels, true colours and times."""

from collections.abc import Generator
from pathlib import Path

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.stream import VideoStream

from core.media.container import open_container, packets, picture_stream, sound_lead, stated_seconds
from core.media.limits import MAX_FRAME_PIXELS, check_pixels
from core.media.picture import Picture, from_array
from core.media.tone_mapping import ToneMapper, needs_tone_mapping
from core.runtime.errors import InputError

DEFAULT_FPS = 30.0


def probe_video(path: Path) -> tuple[float, float, bool]:
    """Return a video's duration, its mean frame rate and whether it has sound."""
    with open_container(path, "video", "MP4") as file:
        stream = _video_stream(file, path)
        unit = stream.time_base or 0
        duration = float((stream.duration or 0) * unit)
        duration = duration + sound_lead(file) if duration else stated_seconds(file)
        if not duration:  # a browser's recording is streamed, so its header has no duration
            ends = ((p.pts or 0) + (p.duration or 0) for p in packets(file, stream, path))
            duration = float(max(ends) * unit)
        return duration, _rate(stream), bool(file.streams.audio)


def video_frames(path: Path) -> Generator[tuple[float, Picture, float], None, None]:
    """Yield (time, picture, fraction done) for each frame.

    If the sound starts before the picture, the first frame is held for that long.
    """
    with open_container(path, "video", "MP4") as file:
        stream = _video_stream(file, path)
        width = round(stream.width * (stream.sample_aspect_ratio or 1))
        size, duration = (width, stream.height), stated_seconds(file)
        check_pixels(size, str(path), MAX_FRAME_PIXELS)
        decoder, tone_mapper, lead = _decoder(stream), ToneMapper(), sound_lead(file)
        start, time = None, -1 / _rate(stream)
        for packet in packets(file, stream, path):
            for frame in decoder.decode(packet):
                # An AVI counts frames in the order they are stored, not the order they are shown.
                unordered = file.format.name == "avi" and decoder.has_b_frames
                timestamp = None if unordered else frame.time
                start = timestamp if start is None else start
                if timestamp is None or start is None or timestamp - start <= time:
                    time += 1 / _rate(stream)
                else:
                    time = timestamp - start
                if needs_tone_mapping(frame):
                    pixels = tone_mapper.to_rgb(frame, size)
                else:
                    pixels = frame.to_ndarray(format="rgba", width=size[0], height=size[1])
                picture = _upright(from_array(pixels), frame)
                shown = time + lead if time else 0.0
                yield shown, picture, min(shown / duration, 1) if duration else 0


def _video_stream(file: InputContainer, path: Path) -> VideoStream:
    if stream := picture_stream(file):
        return stream
    raise InputError(f"{path} holds no video that can be read; choose a video, such as an MP4.")


def _rate(stream: VideoStream) -> float:
    return float(stream.average_rate or stream.guessed_rate or DEFAULT_FPS)


def _decoder(stream: VideoStream) -> av.VideoCodecContext:
    """Choose the stream's decoder. Only libvpx reads the transparency of a WebM."""
    if "1" in (stream.metadata.get("alpha_mode"), stream.metadata.get("ALPHA_MODE")):
        name = {"vp8": "libvpx", "vp9": "libvpx-vp9"}.get(stream.codec_context.name)
        if name:
            return av.VideoCodecContext.create(name, "r")  # type: ignore[return-value]
    return stream.codec_context


def _upright(picture: Picture, frame: av.VideoFrame) -> Picture:
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return picture
    (a, b, _), (c, d, _), _ = np.frombuffer(bytes(matrix), np.int32).reshape(3, 3)
    if abs(a) < abs(b):
        picture, a, d = cv2.transpose(picture), c, b
    return np.ascontiguousarray(picture[:: -1 if d < 0 else 1, :: -1 if a < 0 else 1])
