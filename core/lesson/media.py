"""The user's files, as a lesson carries them."""

import hashlib
import io
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path, PureWindowsPath

from core.runtime.errors import InputError
from core.runtime.progress import Progress

ILLUSTRATION_SIZE = (1024, 1024)
SCAN_NAME = "Scan"  # A scan's file or folder is often named after the patient.


class Media:
    """A file's name and contents. It is never changed, so versions of a lesson share it."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.data = data

    def __eq__(self, other: object) -> bool:
        return type(other) is Media and (self.name, self.data) == (other.name, other.data)

    def __hash__(self) -> int:
        return hash((self.name, self.data))

    def __repr__(self) -> str:
        return f"Media({self.name!r}, {len(self.data)} bytes)"

    @property
    def missing(self) -> bool:
        """Whether it was damaged in the project file, and so has no contents."""
        return not self.data

    @property
    def ending(self) -> str:
        """The file extension, or "" if it is unsafe. No other part of `name` is used in a path."""
        found = re.search(r"\.[a-z0-9]{1,8}\Z", self.name.lower())
        return found.group() if found else ""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:32]

    def fingerprinted(self) -> tuple[str, str]:
        return self.name, self.digest

    def contents(self) -> bytes:
        if self.missing:
            raise InputError(f"{self.name} was damaged in the project file; load it again.")
        return self.data


class DamagedMedia(Media):
    """A file that was damaged in the project file. What is left of it is saved again, unchanged."""

    def __init__(self, name: str, remains: bytes, digest: str) -> None:
        super().__init__(name, b"")
        self.remains, self.digest = remains, digest

    def __eq__(self, other: object) -> bool:
        return type(other) is DamagedMedia and (self.name, self.digest) == (
            other.name,
            other.digest,
        )

    def __hash__(self) -> int:
        return hash((self.name, self.digest))


class LinkedMedia(Media):
    """A file, or a folder of frames, that stays on disk and is read only if it is saved.

    A command's lesson links to its inputs, so that a long video is never held in memory.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = f"{path.resolve().name}.mkv" if path.is_dir() else path.name

    def __eq__(self, other: object) -> bool:
        return self is other

    def __hash__(self) -> int:
        return id(self)

    def __repr__(self) -> str:
        return f"LinkedMedia({self.path!r})"

    @property
    def missing(self) -> bool:
        return False

    @cached_property
    def data(self) -> bytes:  # type: ignore[override]
        return read_media(self.path).data


def read_media(path: Path, picture: bool = True, sound: bool = True) -> Media:
    """Read a file into memory without its metadata. Every file enters a lesson this way.

    A video's picture or sound can be left out. A folder of frames becomes one lossless video.
    """
    from core.lesson.metadata.files import clean_file
    from core.media.scans.reading import is_scan

    data, ending = clean_file(path, picture, sound)
    name = path.resolve().name if path.is_dir() else path.stem
    return Media((SCAN_NAME if is_scan(path) else name) + (ending or path.suffix), data)


def read_recording(path: Path) -> Media:
    """Read a TextGrid, or only the sound of a recording or a video."""
    return read_media(path, picture=False)


def without_metadata(media: Media, picture: bool = True, sound: bool = True) -> Media:
    """`read_media` for a file that an older version stored. Nothing is kept of a damaged one."""
    if media.missing:
        return DamagedMedia(media.name, b"", media.digest)
    with on_disk(media) as path:
        clean = read_media(path, picture, sound)
    return Media(PureWindowsPath(media.name).stem + clean.ending, clean.data)


def read_illustration(path: Path) -> Media:
    """Read an item's picture or a logo, at no more than the size that a frame can show."""
    from PIL import Image

    from core.media.picture import fit_size, resize, size_of, to_rgba
    from core.media.picture_reading import read_picture

    picture = read_picture(path)
    if max(size_of(picture)) > max(ILLUSTRATION_SIZE):
        picture = resize(picture, fit_size(size_of(picture), ILLUSTRATION_SIZE))
    encoded = io.BytesIO()
    Image.fromarray(to_rgba(picture)).save(encoded, "WEBP", quality=92, method=2)
    return Media(f"{path.stem}.webp", encoded.getvalue())


@contextmanager
def on_disk(media: Media) -> Iterator[Path]:
    """Yield the linked file or a temporary copy, for readers that take a path."""
    if isinstance(media, LinkedMedia):
        yield media.path
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, f"media{media.ending}")
        path.write_bytes(media.contents())
        try:
            yield path
        except InputError as error:
            message = str(error).replace(str(path), media.name).replace(path.name, media.name)
            raise InputError(message) from error


@contextmanager
def on_disk_with(media: Media, progress: Progress) -> Iterator[tuple[Path, Progress]]:
    """`on_disk`, and a progress whose messages name the user's file in place of its copy."""
    with on_disk(media) as path:
        yield path, progress.renaming(path.name, media.name)
