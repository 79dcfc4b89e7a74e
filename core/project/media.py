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
        return isinstance(other, Media) and (self.name, self.data) == (other.name, other.data)

    def __hash__(self) -> int:
        return hash((self.name, self.data))

    def __repr__(self) -> str:
        return f"Media({self.name!r}, {len(self.data)} bytes)"

    @property
    def missing(self) -> bool:
        """It was damaged in the project file."""
        return not self.data

    @property
    def ending(self) -> str:
        """The name's ending, if it is safe on any disk: the rest of the name is only shown."""
        found = re.search(r"\.[a-z0-9]{1,8}\Z", self.name.lower())
        return found.group() if found else ""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:32]

    def contents(self) -> bytes:
        if self.missing:
            raise InputError(f"{self.name} was damaged in the project file; load it again.")
        return self.data


def read_media(path: Path) -> Media:
    return Media(path.name, read_file(path))


def read_illustration(path: Path) -> Media:
    """An item's picture or a logo, at no more than the size that a frame can show."""
    from PIL import Image

    from core.media.picture import fit_size, read_picture, resize, size_of, to_rgba

    picture = read_picture(path)
    if max(size_of(picture)) > max(ILLUSTRATION_SIZE):
        picture = resize(picture, fit_size(size_of(picture), ILLUSTRATION_SIZE))
    encoded = io.BytesIO()
    Image.fromarray(to_rgba(picture)).save(encoded, "WEBP", quality=92, method=2)
    return Media(f"{path.stem}.webp", encoded.getvalue())


@contextmanager
def on_disk(media: Media) -> Iterator[Path]:
    """A passing copy, for readers that take a path."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, f"media{media.ending}")
        path.write_bytes(media.contents())
        try:
            yield path
        except InputError as error:
            message = str(error).replace(str(path), media.name).replace(path.name, media.name)
            raise InputError(message) from error
