"""Take the names of people, folders and files out of tracebacks."""

import re
import sys
from pathlib import Path

MAX_LINE = 200  # A longer message is probably quoting the user's data.
_FRAME = re.compile(r'(?<=File ")[^"\n]+(?=", line)')
# A name may hold spaces and quotes, so a path is taken to run to the end of its line.
_PATH = re.compile(r"""(?<![\w./\\])(file:/|[A-Za-z]:[\\/]|\\\\|~?/[^\s/'"]+/[^\s'"]).*""")


def redacted(text: str) -> str:
    """Code is named from its package down, and any other path becomes `<path>`."""
    text = _PATH.sub("<path>", _FRAME.sub(lambda file: _from_package(Path(file[0])), text))
    return "\n".join(
        line if len(line) <= MAX_LINE else f"{line[: MAX_LINE - 1]}…" for line in text.split("\n")
    )


def _from_package(file: Path) -> str:
    if not file.is_absolute():
        return file.as_posix()
    roots = set(map(Path, sys.path))
    root = next((folder for folder in file.parents if folder in roots), file.parent)
    return file.relative_to(root).as_posix()
