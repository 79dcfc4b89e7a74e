"""Open a video or sound file with FFmpeg, and notice when it is cut off."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition, Stream
from av.video.stream import VideoStream

from core.media.limits import check_seconds, read_file
from core.media.signatures import START_BYTES, refuse_scan
from core.runtime.errors import InputError

# Allow only self-contained formats: a playlist would open other files and addresses.
FORMATS = (
    "mov,matroska,avi,mpeg,mpegts,flv,asf,ogg,dv,mxf,yuv4mpegpipe,"
    "wav,w64,mp3,aac,flac,aiff,caf,amr,au,nistsphere"
)
# These formats state their length exactly. The others only estimate it.
FORMATS_WITH_LENGTH = ("mov", "matroska", "avi", "flac")
LENGTH_TOLERANCE = 0.05  # the fraction of the stated length that may be missing
PRIMING_SECONDS = 0.1  # sound that starts no earlier than this is only an encoder's padding


@contextmanager
def open_container(path: Path, kind: str, suggested: str) -> Iterator[InputContainer]:
    """Open a file. Any FFmpeg error becomes an `InputError` that names the `suggested` formats."""
    refuse_scan(read_file(path, START_BYTES), str(path))
    _check_wav(path)
    options = {"format_whitelist": FORMATS, "protocol_whitelist": "file"}
    try:
        with av.open(f"file:{path}", container_options=options, metadata_errors="replace") as file:
            check_seconds(stated_seconds(file), str(path))
            yield file
    except av.FFmpegError as error:
        raise InputError(
            f"{path} is damaged, cut off or not a {kind}; save it again as {suggested}."
        ) from error


def _check_wav(path: Path) -> None:
    """Refuse a truncated WAV, which FFmpeg would play without complaint.

    A WAV that was written to a pipe states a size of 0, or of 2 GB and more, and is accepted.
    """
    start = read_file(path, 12)
    stated = int.from_bytes(start[4:8], "little")
    if start[8:] == b"WAVE" and path.stat().st_size / (1 - LENGTH_TOLERANCE) < stated < 0x7F000000:
        raise InputError(f"{path} is cut off; save or copy it again.")


def stated_seconds(file: InputContainer) -> float:
    """Return the length in the file's header, or 0 if it has none."""
    if file.format.name == "avi" and file.streams.video:
        # FFmpeg shortens an AVI's duration to fit the bytes that are there, but not this count.
        stream = file.streams.video[0]
        return float(stream.frames * (stream.time_base or 0))
    return (file.duration or 0) / av.time_base


def picture_stream(file: InputContainer) -> VideoStream | None:
    """Return the first video stream that is not cover art."""
    for stream in file.streams.video:
        if stream.codec_context and not stream.disposition & Disposition.attached_pic:
            return stream
    return None


def start_seconds(stream: Stream | None) -> float | None:
    """Return the time of a stream's start by the file's own clock, if it is stated."""
    if stream is None or stream.start_time is None or not stream.time_base:
        return None
    return float(stream.start_time * stream.time_base)


def sound_lead(file: InputContainer) -> float:
    """Return how long the sound plays before the picture starts."""
    picture = start_seconds(picture_stream(file))
    sound = start_seconds(next(iter(file.streams.audio), None))
    lead = 0.0 if picture is None or sound is None else picture - sound
    return lead if lead > PRIMING_SECONDS else 0.0


def packets(file: InputContainer, stream: Stream, path: Path) -> Iterator[av.Packet]:
    """Yield the stream's packets, and refuse a file that ends well short of its stated length."""
    first = (file.start_time or 0) / av.time_base
    reached = 0.0
    for packet in file.demux():
        timestamp = packet.dts if packet.pts is None else packet.pts
        if timestamp is not None and packet.time_base:
            reached = max(reached, float((timestamp + (packet.duration or 0)) * packet.time_base))
            check_seconds(reached - first, str(path))
        if packet.stream.index == stream.index:
            yield packet
    stated = stated_seconds(file)
    missing = stated - reached
    if file.format.name.startswith(FORMATS_WITH_LENGTH) and missing > max(
        0.25, LENGTH_TOLERANCE * stated
    ):
        raise InputError(
            f"{path} is cut off after {reached:.1f} of its {stated:.1f} seconds; "
            "save or copy it again."
        )
