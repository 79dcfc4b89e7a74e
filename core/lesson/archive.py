"""The container of every Tonguetip file: a zip of versioned JSON and the media that it names.

Nothing is ever unpacked to disk or run, and no name from the file is used as a path.
"""

import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Generic, TypeVar

import msgspec
import numpy as np

from core.lesson.media import Media
from core.lesson.upgrades import FORMAT, upgrade
from core.runtime.errors import InputError
from core.runtime.files import atomic_write
from core.runtime.progress import QUIET, Progress

INDEX = "tonguetip.json"
MAX_MEDIA_BYTES = 2_000_000_000
MAX_INDEX_BYTES = 200_000_000
# What zipfile raises on a damaged file; RuntimeError covers passwords and unknown methods.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError)

Content = TypeVar("Content")


@dataclass(frozen=True)
class DocumentType(Generic[Content]):
    """A lesson, style or clip set. `check` raises ValueError for bad values of the right type."""

    name: str
    content: Any
    check: Callable[[Content], None]


class _Version(msgspec.Struct):
    format: Annotated[int, msgspec.Meta(ge=1)]


class _Index(_Version):
    kind: str
    content: msgspec.Raw


class _Reference(msgspec.Struct):
    name: str
    file: str


def write_archive(content: Content, kind: DocumentType[Content], path: Path) -> None:
    """The content is decoded again first, so a file that would not open is never written."""
    members: dict[str, bytes] = {}

    def encode_value(value: Any) -> Any:
        if not isinstance(value, Media):
            return value.tolist()
        member = f"media/{value.digest}{value.ending}"
        members[member] = value.data
        return _Reference(value.name, member)

    try:
        encoded = msgspec.json.encode(content, enc_hook=encode_value, order="deterministic")
        index = msgspec.json.encode(_Index(FORMAT, kind.name, msgspec.Raw(encoded)))
        _check_sizes(len(index), sum(map(len, members.values())))
        _decode(encoded, kind, lambda name, member: Media(name, members[member]))
    except ValueError as error:
        raise InputError(f"Cannot save {path}: {error}; undo the last change.") from error
    with atomic_write(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        # A bare ZipInfo has a fixed date, so the same lesson always makes the same bytes.
        archive.writestr(zipfile.ZipInfo(INDEX), index, zipfile.ZIP_DEFLATED, 3)
        for member, data in members.items():
            archive.writestr(zipfile.ZipInfo(member), data)


def read_archive(path: Path, kind: DocumentType[Content], progress: Progress = QUIET) -> Content:
    """Each damaged media file gives a warning, and a `Media` that is `missing`."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}; check the name.") from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            encoded = _content(archive, kind, path)
            return _decode(encoded, kind, _media_reader(archive, path, progress))
    except ZIP_ERRORS as error:
        raise InputError(
            f"{path} is damaged or is not a Tonguetip {kind.name} ({_cause(error)}); "
            "open another copy of it."
        ) from error


def _cause(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"it holds no {INDEX}"
    if isinstance(error, zipfile.BadZipFile) and "not a zip" in str(error):
        return "it is empty, cut short or another kind of file"
    return " ".join(str(error).split())[:200] or "it is cut short"


def _content(archive: zipfile.ZipFile, kind: DocumentType[Any], path: Path) -> msgspec.Raw:
    index_size = archive.getinfo(INDEX).file_size
    try:
        _check_sizes(index_size, sum(each.file_size for each in archive.infolist()) - index_size)
    except ValueError as error:
        raise InputError(f"Cannot open {path}: {error}; ask for a smaller one.") from error
    encoded = _read(archive, INDEX)
    version = msgspec.json.decode(encoded, type=_Version).format
    if version > FORMAT:
        raise InputError(
            f"{path} was saved by a newer Tonguetip (format {version}, and this one reads up to "
            f"{FORMAT}); update Tonguetip to open it."
        )
    index = msgspec.json.decode(encoded, type=_Index)
    if index.kind != kind.name:
        raise InputError(f"{path} holds a {index.kind[:20]}, not a {kind.name}; choose another.")
    if version == FORMAT:
        return index.content
    content = msgspec.json.decode(index.content)
    upgrade(version, kind.name, content)
    return msgspec.Raw(msgspec.json.encode(content))


def _check_sizes(index: int, media: int) -> None:
    if media > MAX_MEDIA_BYTES:
        raise ValueError(f"its media come to over {MAX_MEDIA_BYTES // 10**6} MB")
    if index > MAX_INDEX_BYTES:
        raise ValueError(f"its text and points come to over {MAX_INDEX_BYTES // 10**6} MB")


def _read(archive: zipfile.ZipFile, member: str) -> bytes:
    """Reads no more than the size that the member declares, whatever it really unpacks to."""
    entry = archive.getinfo(member)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is packed by an unusual method")
    with archive.open(entry) as packed:
        return packed.read(entry.file_size)


def _media_reader(
    archive: zipfile.ZipFile, path: Path, progress: Progress
) -> Callable[[str, str], Media]:
    @cache
    def data(member: str) -> bytes:
        progress.report(f"Opening {path.name}", data.cache_info().currsize / len(archive.filelist))
        try:
            return _read(archive, member)
        except ZIP_ERRORS:
            return b""

    @cache
    def media(name: str, member: str) -> Media:
        if not data(member):
            progress.warn(f"{name} is damaged in {path.name}, so load it again; the rest is whole.")
        return Media(name, data(member))

    return media


def _decode(
    encoded: Any, kind: DocumentType[Content], media: Callable[[str, str], Media]
) -> Content:
    def decode_value(wanted: Any, value: Any) -> Any:
        if wanted is Media:
            reference = msgspec.convert(value, _Reference)
            return media(reference.name, reference.file)
        return np.array(value, float)

    try:
        content = msgspec.json.decode(
            encoded, type=kind.content, dec_hook=decode_value, strict=False
        )
    except InputError as error:  # raised by a dataclass that checks its own fields
        raise ValueError(str(error).partition(";")[0]) from error
    kind.check(content)
    return content
