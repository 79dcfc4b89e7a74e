"""Copy a video's picture and sound into a new container, without decoding them."""

import re
import tempfile
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Stream

from core.lesson.lossless import lossless_video
from core.media.audio import read_audio
from core.media.clip import probe_clip, read_clip
from core.media.container import open_container, packets, picture_stream
from core.media.limits import read_file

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
JPEG_METADATA = re.compile(rb"Exif\0\0|http://ns\.adobe\.com/xap")


def clean_video(path: Path, sound: bool = True) -> tuple[bytes, str]:
    """The copy, and its ending if it is of another format than the file.

    Tags, chapters, cover art and all other tracks, such as a camera's GPS, are left behind. A
    video that no container takes, or whose frames hold EXIF, is encoded again without loss.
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
                if _remux(file, copy := Path(folder, container), container, sound):
                    return read_file(copy), ""
    return encode_clip(path, sound), ".mkv"


def encode_clip(path: Path, sound: bool = True) -> bytes:
    """Any clip that can be read, as one lossless video."""
    audio = read_audio(path) if sound and probe_clip(path).has_sound else None
    with lossless_video(read_clip(path), audio) as video:
        return read_file(video)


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
            for packet in source.demux(wanted):
                if packet.size:
                    packet.stream = copies[packet.stream.index]
                    file.mux(packet)
    except (av.FFmpegError, ValueError):
        return False
    return True
