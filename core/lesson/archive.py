"""The container of every Tonguetip file: a zip of versioned JSON and the media that it names.

Nothing is ever unpacked to disk or run, and no name from the file is used as a path.
"""

import hashlib
import re
import zipfile
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Generic, TypeVar

import msgspec
import numpy as np

from core.lesson.media import DamagedMedia, Media
from core.lesson.upgrades import FORMAT, upgrade
from core.runtime.errors import InputError
from core.runtime.files import atomic_write
from core.runtime.progress import QUIET, Progress

INDEX = "tonguetip.json"
MAX_MEDIA_BYTES = 2_000_000_000
MAX_INDEX_BYTES = 200_000_000
LOCAL_HEADER_BYTES = 30  # before the name of each member of a zip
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


class _Reference(msgspec.Struct, omit_defaults=True, frozen=True):
    name: str
    file: str
    damaged: bool = False


def write_archive(
    content: Content, kind: DocumentType[Content], path: Path, media_folder: Path | None = None
) -> None:
    """The content is decoded again first, so a file that would not open is never written.

    Given a `media_folder`, the media are kept there, and only the new ones are written.
    """
    members: dict[str, bytes] = {}

    def encode_value(value: Any) -> Any:
        if not isinstance(value, Media):
            return value.tolist()
        member = f"media/{value.digest}{value.ending}"
        if not value.missing:
            members[member] = value.data
        elif isinstance(value, DamagedMedia) and value.remains:
            members.setdefault(member, value.remains)
        return _Reference(value.name, member, value.missing)

    try:
        encoded = msgspec.json.encode(content, enc_hook=encode_value, order="deterministic")
        index = msgspec.json.encode(_Index(FORMAT, kind.name, msgspec.Raw(encoded)))
        _check_sizes(len(index), sum(map(len, members.values())))
        _decode(encoded, kind, lambda each: Media(each.name, members.get(each.file, b"")))
    except ValueError as error:
        raise InputError(f"Cannot save {path}: {error}; undo the last change.") from error
    if media_folder is None:
        _write_zip(index, members, path)
        return
    stored = _stored_files(media_folder)
    for member in members.keys() - stored.keys():
        with atomic_write(media_folder / member.removeprefix("media/")) as draft:
            draft.write_bytes(members[member])
    _write_zip(index, {}, path)
    for member in stored.keys() - members.keys():
        with suppress(OSError):
            stored[member].unlink()


def read_archive(
    path: Path,
    kind: DocumentType[Content],
    progress: Progress = QUIET,
    media_folder: Path | None = None,
) -> Content:
    """Each damaged media file gives a warning, and a `Media` that is `missing`."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}; check the name.") from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            encoded = _content(archive, kind, path)
            stored = _stored_files(media_folder) if media_folder else {}
            return _decode(encoded, kind, _media_reader(archive, stored, path, progress))
    except ZIP_ERRORS as error:
        raise InputError(
            f"{path} is damaged or is not a Tonguetip {kind.name} ({_cause(error)}); "
            "open another copy of it."
        ) from error


def fingerprint(path: Path) -> str | None:
    """A value that changes with a file's contents, but not with its date. None if it has gone."""
    try:
        with zipfile.ZipFile(path) as archive:
            listed = [(each.filename, each.CRC, each.file_size) for each in archive.infolist()]
    except FileNotFoundError:
        return None
    except ZIP_ERRORS:
        return "unreadable"
    return hashlib.sha256(msgspec.json.encode(listed)).hexdigest()


def _write_zip(index: bytes, members: Mapping[str, bytes], path: Path) -> None:
    with atomic_write(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        # A bare ZipInfo has a fixed date, so the same lesson always makes the same bytes.
        archive.writestr(zipfile.ZipInfo(INDEX), index, zipfile.ZIP_DEFLATED, 3)
        for member, data in members.items():
            archive.writestr(zipfile.ZipInfo(member), data)


def _stored_files(folder: Path) -> dict[str, Path]:
    return {f"media/{file.name}": file for file in folder.glob("[!.]*")}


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
    encoded = _read(archive, archive.getinfo(INDEX))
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


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """Reads no more than the size that the member declares, whatever it really unpacks to."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is packed by an unusual method")
    with archive.open(entry) as packed:
        return packed.read(entry.file_size)


def _remains(archive: zipfile.ZipFile, member: str) -> bytes:
    """A damaged member's contents or, if they cannot be unpacked, its bytes as they lie."""
    if member not in archive.namelist():
        return b""
    entry = copy(archive.getinfo(member))
    del entry.CRC  # without one, zipfile checks none
    with suppress(*ZIP_ERRORS):
        return _read(archive, entry)
    with suppress(*ZIP_ERRORS):
        assert archive.fp
        archive.fp.seek(entry.header_offset)
        header = LOCAL_HEADER_BYTES + len(member) + len(entry.extra)
        return archive.fp.read(header + min(entry.compress_size, entry.file_size))
    return b""


def _media_reader(
    archive: zipfile.ZipFile, stored: Mapping[str, Path], path: Path, progress: Progress
) -> Callable[[_Reference], Media]:
    @cache
    def contents(member: str) -> tuple[bytes, bool]:
        """The bytes, and whether they are whole."""
        done = contents.cache_info().currsize / (len(archive.filelist) + len(stored))
        progress.report(f"Opening {path.name}", done)
        try:
            if member in stored:
                return stored[member].read_bytes(), True
            return _read(archive, archive.getinfo(member)), True
        except ZIP_ERRORS:
            return _remains(archive, member), False

    @cache
    def media(reference: _Reference) -> Media:
        name, (data, whole) = reference.name, contents(reference.file)
        if data and whole and not reference.damaged:
            return Media(name, data)
        progress.warn(f"{name} is damaged in {path.name}, so load it again; the rest is whole.")
        digest = re.search("[0-9a-f]{32}", reference.file)
        return DamagedMedia(name, data, digest[0] if digest else Media(name, data).digest)

    return media


def _decode(
    encoded: Any, kind: DocumentType[Content], media: Callable[[_Reference], Media]
) -> Content:
    def decode_value(wanted: Any, value: Any) -> Any:
        if wanted is Media:
            return media(msgspec.convert(value, _Reference))
        return np.array(value, float)

    try:
        content = msgspec.json.decode(
            encoded, type=kind.content, dec_hook=decode_value, strict=False
        )
    except InputError as error:  # raised by a dataclass that checks its own fields
        raise ValueError(str(error).partition(";")[0]) from error
    kind.check(content)
    return content
