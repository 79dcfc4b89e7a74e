"""Read a text file in the encodings that Notepad, Excel and Word use."""

from pathlib import Path

from core.media.limits import read_file
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress

ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp1254", "cp1256", "gb18030", "big5hkscs", "cp932", "cp949"),
)


def read_text_file(path: Path, progress: Progress = QUIET) -> str:
    import chardet

    data = read_file(path)
    encoding = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data))["encoding"]
    try:
        text = data.decode(encoding or "")
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{path} is not text; save it as UTF-8 text or CSV.") from error
    if not text.isascii() and not str(encoding).lower().startswith("utf"):
        progress.warn(f"{path} was read as {encoding}; if letters look wrong, save it as UTF-8.")
    return text
