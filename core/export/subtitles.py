"""SubRip and WebVTT files."""

import html
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from core.runtime.files import atomic_write

WORD_JOINER = "\u2060"


class Subtitle(NamedTuple):
    start: float
    end: float
    text: str


def write_subtitles(lines: Iterable[Subtitle], path: Path) -> None:
    vtt = path.suffix.lower() == ".vtt"
    escape, point = (_vtt_text, ".") if vtt else (_srt_text, ",")
    cues = ["WEBVTT\n"] if vtt else []
    for number, line in enumerate((line for line in lines if line.text.strip()), 1):
        text = "\n".join(escape(row) for row in line.text.splitlines() if row.strip())
        cues.append(
            f"{number}\n{_clock(line.start, point)} --> {_clock(line.end, point)}\n{text}\n"
        )
    with atomic_write(path) as draft:
        draft.write_bytes("\n".join([*cues, ""]).encode())


def _vtt_text(row: str) -> str:
    return html.escape(row, quote=False)


def _srt_text(row: str) -> str:
    """SubRip has no escapes, so an invisible character breaks what a player would take as a tag."""
    return re.sub(r"<(?=\S)|\{(?=\\|\w:)|\\(?=[Nnh])|--(?=>)", rf"\g<0>{WORD_JOINER}", row)


def _clock(time: float, point: str) -> str:
    seconds, thousandths = divmod(round(time * 1000), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{point}{thousandths:03}"
