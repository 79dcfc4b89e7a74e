"""The user's files, as a lesson carries them."""

import hashlib
import io
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from core.media.limits import read_file
from core.runtime.errors import InputError

ILLUSTRATION_SIZE = (1024, 1024)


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

    def contents(self) -> bytes:
        if self.missing:
            raise InputError(f"{self.name} was damaged in the project file; load it again.")
        return self.data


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
        if not self.path.is_dir():
            return read_file(self.path)
        from core.lesson.lossless import lossless_video
        from core.media.clip import read_clip

        with lossless_video(read_clip(self.path)) as video:
            return read_file(video)


def read_media(path: Path) -> Media:
    """Read a file into memory. A folder of frames becomes one lossless video."""
    linked = LinkedMedia(path)
    return Media(linked.name, linked.data)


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
