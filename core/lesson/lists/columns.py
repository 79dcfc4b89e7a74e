"""Which row of a list is its title or header, and what each column holds."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from core.lesson.lists.cells import (
    ends_sentence,
    is_marker,
    is_other_script,
    is_picture,
    is_pronunciation,
)

CellRow = tuple[str, ...]

HEADERS = {
    "text": "word item text sentence phrase english english_word vocabulary vocab term spelling "
    "target target_word word_or_phrase word_phrase wort palabra mot 单词 單字 単語 단어 слово",
    "pronunciation": "pronunciation ipa phonetic transcription phonetic_transcription arpabet "
    "phoneme aussprache pronunciación prononciation 音标 音標 发音 発音 발음 транскрипция",
    "picture": "picture image photo pic illustration picture_file bild imagen 图片",
    "note": "note translation meaning comment definition hint tip remark 备注 释义 中文",
    "versus": "versus vs compare compare_with contrast",
    "pattern": "pattern",
    "accent": "accent",
    "key_sound": "key_sound",
    "unused": "no nr number # id 序号",
}
_ROLES = {name: role for role, names in HEADERS.items() for name in names.split()}
TITLE_ROWS = 8  # how far down a header may stand


@dataclass(frozen=True)
class ListEntry:
    row: int  # counted from 1
    text: str = ""
    pronunciation: str = ""
    picture: str = ""
    note: str = ""
    versus: str = ""
    pattern: str = ""
    accent: str = ""
    key_sound: str = ""


def names_columns(row: CellRow) -> bool:
    """Whether this is a header. "word" beside its IPA, or "term" beside "plazo", is a word."""
    if any(is_pronunciation(cell) or is_picture(cell) for cell in row):
        return False
    named = [cell for cell in row if _role(cell)]
    if len(named) > 1:
        return len(named) == _width(row) or bool({"text", "pronunciation"} & {*map(_role, named)})
    return any(
        _name(cell) in ("word", "words", "ipa") or (_role(cell) == "text" and not cell.islower())
        for cell in named
    )


def read_entries(rows: Sequence[CellRow], table: bool) -> tuple[str, list[ListEntry]]:
    """The list's title, if it has one, and its entries."""
    filled = [(number, row) for number, row in enumerate(rows, 1) if any(row)]
    header_at = _find_header([row for _, row in filled], table)
    header = filled[header_at][1] if header_at is not None else ()
    start = _title_rows(filled) if header_at is None else header_at + 1
    above = [next(filter(None, row)) for _, row in filled[:start] if row != header]
    body = [(number, row) for number, row in filled[start:] if row != header]
    roles = _roles(header, [row for _, row in body])
    title = above[0].lstrip("# ") if above else ""
    return title, [_entry(number, row, roles) for number, row in body]


def _name(cell: str) -> str:
    """Without what is in brackets, or the 1 of "Word 1"."""
    plain = re.sub(r"\(.*\)|(?<=[a-z]) ?[12]\Z| [ab]\Z", "", cell.lower())
    return re.sub(r"[\s/_-]+", "_", plain.strip(" :.*"))


def _role(cell: str) -> str | None:
    return _ROLES.get(_name(cell)) or _ROLES.get(_name(cell).removesuffix("s"))


def _width(row: CellRow) -> int:
    return sum(map(bool, row))


def _find_header(rows: list[CellRow], table: bool) -> int | None:
    """Only titles, which have one cell or a label and a value, may stand above it."""
    for at, row in enumerate(rows[:TITLE_ROWS]):
        rest = rows[at + 1 :]
        if _width(row) > 1:
            named = sum(bool(_role(cell)) for cell in row)
            first = all(_width(each) == 1 for each in rows[:at])
            if (names_columns(row) and (first or named > 1)) or (first and _heads(row, rest)):
                return at
            if any(is_pronunciation(cell) or is_picture(cell) for cell in row):
                return None
        elif _role(cell := "".join(row)) == "text" and rest and all(map(_is_title, rows[:at])):
            # "word" is also a word: in plain text it is a header only if it is written as one.
            stands_out = cell.endswith(":") or (cell[0].isupper() and "".join(rest[0])[0].islower())
            if stands_out or (table and max(map(_width, rest)) == 1):
                return at
    return None


def _heads(row: CellRow, rest: list[CellRow]) -> bool:
    """A header in any language: a capitalised name above a column of IPA or of pictures."""
    return any(
        cell.istitle() and not test(cell) and _mostly(test, _column(rest, at), share=0.9)
        for at, cell in enumerate(row)
        for test in (is_pronunciation, is_picture)
        if at
    )


def _is_title(row: CellRow) -> bool:
    text = "".join(row)
    return _width(row) == 1 and " " in text and not text[0].islower() and not ends_sentence(text)


def _title_rows(filled: list[tuple[int, CellRow]]) -> int:
    """With no header, a title is set off by an empty row or by being the only narrow row."""
    count = next((n for n, (_, row) in enumerate(filled) if not _is_title(row)), len(filled))
    if not 0 < count <= min(3, len(filled) - 2) or "".join(filled[0][1]).startswith("#"):
        return 0
    (last, _), (first, _), (second, _) = filled[count - 1 : count + 2]
    set_off = first - last > second - first
    return count if set_off or all(_width(row) > 1 for _, row in filled[count:]) else 0


def _column(rows: Sequence[CellRow], at: int) -> list[str]:
    return [row[at] for row in rows if at < len(row) and row[at]]


def _mostly(test: Callable[[str], bool], cells: list[str], share: float = 0.5) -> bool:
    return bool(cells) and sum(map(test, cells)) >= share * len(cells)


def _roles(header: CellRow, rows: list[CellRow]) -> list[str | None]:
    """None for a column whose cells must speak for themselves."""
    width = max(map(len, (header, *rows)))
    roles = [_role(cell) for cell in header] + [None] * (width - len(header))
    columns = [_column(rows, at) for at in range(width)]
    used = [at for at in range(width) if columns[at]]
    if len(used) > 1 and roles[used[0]] is None and _mostly(is_marker, columns[used[0]], 0.8):
        spelled = _mostly(is_pronunciation, columns[used[1]])
        roles[used[0]] = None if spelled else "unused"
    if "text" not in roles and used:
        free = [at for at in used if roles[at] is None] or used
        english = (at for at in free if not _mostly(_is_no_word, columns[at], 0.7))
        roles[next(english, free[0])] = "text"
    for at in used:
        if roles[at] == "text" and "text" in roles[:at]:
            roles[at] = (
                "versus" if _name(header[at]) == _name(header[roles.index("text")]) else "note"
            )
        elif roles[at] is None and _mostly(is_pronunciation, columns[at], 0.7):
            roles[at] = "pronunciation"
        elif roles[at] is None and any(header[at:][:1]) and "note" in map(_role, header):
            roles[at] = "picture" if _mostly(is_picture, columns[at]) else "unused"
    return roles


def _is_no_word(cell: str) -> bool:
    return is_picture(cell) or is_other_script(cell.split()[0])


def _entry(number: int, row: CellRow, roles: list[str | None]) -> ListEntry:
    if _width(row) == 1 and "".join(row).startswith("#"):
        return ListEntry(number, "".join(row))
    found: dict[str, str] = {}
    notes = []
    for cell, role in zip(row, roles, strict=False):
        guess = "picture" if is_picture(cell) else "pronunciation" if is_pronunciation(cell) else ""
        role = role or guess or "note"
        if cell and (role == "note" or role in found):
            notes.append(cell)
        elif cell and role != "unused":
            found[role] = cell
    return ListEntry(number, note=" · ".join(notes), **found)
