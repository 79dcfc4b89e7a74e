"""Copy a video's picture and sound into a new container, without decoding them."""

import re
import tempfile
from contextlib import closing
from itertools import islice
from pathlib import Path

import av
import numpy as np
from av.bitstream import BitStreamFilterContext
from av.container import InputContainer
from av.stream import Stream

from core.lesson.lossless import lossless_video
from core.media.audio import read_audio
from core.media.clip import probe_clip, read_clip
from core.media.container import open_container, packets, picture_stream
from core.media.limits import read_file
from core.media.picture import Picture
from core.media.video_reading import video_frames
from core.runtime.errors import InputError

# The containers to try for each of FFmpeg's readers. MP4 and QuickTime hold different codecs.
CONTAINERS = {
    "mov": ("mp4", "mov"),
    "matroska": ("matroska",),
    "avi": ("avi",),
    "mpegts": ("mpegts",),
    "mpeg": ("vob",),
    "flv": ("flv",),
    "asf": ("asf",),
}
KEPT_TAGS = ("alpha_mode",)  # a WebM's transparency
# H.264 and HEVC frames carry a camera's notes, such as its position, in their SEI units.
FRAME_FILTERS = {"h264": "filter_units=remove_types=6", "hevc": "filter_units=remove_types=39|40"}
COMPARED_FRAMES = 3
JPEG_METADATA = re.compile(rb"Exif\0\0|http://ns\.adobe\.com/xap")


def clean_video(path: Path, sound: bool = True) -> tuple[bytes, str]:
    """The copy, and its ending if it is of another format than the file.

    Tags, chapters, cover art, SEI units and all other tracks, such as a camera's GPS, are left
    behind. A video that no container takes, whose frames hold EXIF, or which looks different
    without its SEI units, is encoded again without loss.
    """
    with open_container(path, "video", "MP4") as file:
        picture = picture_stream(file)
        assert picture
        containers = CONTAINERS.get(file.format.name.split(",")[0], ())
        # Reading to the end also refuses a file that is cut off, which its copy would hide.
        for packet in packets(file, picture, path):
            if picture.name == "mjpeg" and JPEG_METADATA.search(bytes(packet)):
                containers = ()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for container in containers:
            with open_container(path, "video", "MP4") as file:
                copied = _remux(file, copy := Path(folder, container), container, sound)
            if copied and _starts_alike(path, copy):
                return read_file(copy), ""
    return encode_clip(path, sound), ".mkv"


def encode_clip(path: Path, sound: bool = True) -> bytes:
    """Any clip that can be read, as one lossless video."""
    audio = read_audio(path) if sound and probe_clip(path).has_sound else None
    with lossless_video(read_clip(path), audio) as video:
        return read_file(video)


def _starts_alike(original: Path, copy: Path) -> bool:
    """An SEI unit can also turn the picture, name its colours or mark where decoding may start."""

    def first_pictures(path: Path) -> list[Picture]:
        with closing(video_frames(path)) as frames:
            return [picture for _, picture, _ in islice(frames, COMPARED_FRAMES)]

    wanted = first_pictures(original)
    try:
        found = first_pictures(copy)
    except InputError:
        return False
    return len(found) == len(wanted) and all(map(np.array_equal, found, wanted))


def _sei_filter(picture: Stream, copy: Stream) -> BitStreamFilterContext | None:
    """Clean the copy's header, and return the filter for its packets, if the codec has SEI."""
    codec = picture.codec_context.codec.canonical_name
    if codec not in FRAME_FILTERS:
        return None
    # This gives the copy a header in the form of a packet, but with all of its units.
    cleaner = BitStreamFilterContext(FRAME_FILTERS[codec], picture, copy)
    if header := copy.codec_context.extradata:
        cleaned = BitStreamFilterContext(FRAME_FILTERS[codec], codec).filter(av.Packet(header))
        copy.codec_context.extradata = b"".join(map(bytes, cleaned))
    return cleaner


def _remux(source: InputContainer, path: Path, container: str, sound: bool) -> bool:
    """Whether the container took the streams."""
    picture = picture_stream(source)
    assert picture
    wanted: list[Stream] = [picture, *source.streams.audio[: int(sound)]]
    try:
        with av.open(f"file:{path}", "w", container, {"fflags": "+bitexact"}) as file:
            copies = {}
            for stream in wanted:
                copy = copies[stream.index] = file.add_stream_from_template(stream, opaque=True)
                copy.time_base = stream.time_base
                tags = {key.lower(): value for key, value in stream.metadata.items()}
                copy.metadata.clear()
                copy.metadata.update({key: tags[key] for key in KEPT_TAGS if key in tags})
            cleaner = _sei_filter(picture, copies[picture.index])
            for packet in source.demux(wanted):
                if packet.size:
                    index = packet.stream.index
                    is_picture = index == picture.index
                    for each in cleaner.filter(packet) if cleaner and is_picture else [packet]:
                        each.stream = copies[index]
                        file.mux(each)
    except (av.FFmpegError, ValueError):
        return False
    return True
