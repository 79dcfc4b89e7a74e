"""The grid of cells in a list's file, whatever program saved it."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from core.lesson.lists.cells import tidy
from core.lesson.lists.delimited import numbered_rows, split_text
from core.lesson.lists.dictionary import Dictionary
from core.lesson.lists.table import Grid
from core.lesson.text_file import read_text_file
from core.media.limits import read_file
from core.runtime.errors import InputError
from core.runtime.progress import Progress

SHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLES = (".csv", ".tsv")
LIST_ENDINGS = (".txt", ".md", *TABLES, *SHEETS, ".docx")
OTHER_DOCUMENTS = (".doc", ".rtf", ".odt", ".pdf", ".pages", ".numbers", ".html", ".htm", ".apkg")
HEADINGS = ("Title", "Heading")  # Word's styles
MOST_TEXT_BYTES = 5_000_000
MOST_UNPACKED_BYTES = 200_000_000
MOST_CELLS = 2_000_000
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# What Word does not show in the line: tracked deletions, hidden text, and ruby above a word.
_NOT_SHOWN = ".//w:del | .//w:moveFrom | .//w:rt | .//w:r[w:rPr/w:vanish[not(@w:val='0')]]"


def read_grid(
    path: Path, dictionary: Dictionary, progress: Progress, has_columns: bool = False
) -> Grid:
    ending = path.suffix.lower()
    if ending in OTHER_DOCUMENTS:
        raise InputError(f"{path} is not a list that can be read; save it as .docx, .xlsx or text.")
    if ending not in (*SHEETS, ".docx"):
        if len(read_file(path, MOST_TEXT_BYTES + 1)) > MOST_TEXT_BYTES:
            raise InputError(f"{path} is over 5 MB, too long for a word list; split it.")
        text = read_text_file(path, progress)
        return split_text(text, str(path), dictionary, has_columns or ending in TABLES)
    file = io.BytesIO(read_file(path))
    try:
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as packed:
                if sum(entry.file_size for entry in packed.infolist()) > MOST_UNPACKED_BYTES:
                    raise ValueError("it unpacks to over 200 MB")
        file.seek(0)
        if ending in SHEETS:
            rows = numbered_rows(enumerate(_sheet(file, path, progress), 1), str(path))
            return Grid(rows, has_columns=True)
        title, lines, has_tables = _document(file)
    except InputError:
        raise
    except Exception as error:  # each reader has its own family of errors
        cause = " ".join(str(error).split())
        raise InputError(f"Cannot read {path} as {ending} ({cause}); save it again.") from error
    if has_tables:
        return Grid(numbered_rows(enumerate(lines, 1), str(path)), title)
    text = "\n".join(map("\t".join, lines))
    return replace(split_text(text, str(path), dictionary, has_columns), title=title)


def _sheet(file: io.BytesIO, path: Path, progress: Progress) -> list[list]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(file)
    shown = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    every = (book.get_sheet_by_name(name, load_merged_cells=False) for name in shown)
    sheets = [sheet for sheet in every if sheet.height]
    if not sheets:
        return []
    sheet = max(sheets, key=lambda sheet: sheet.height)
    if sheet.height * sheet.width > MOST_CELLS:
        raise InputError(
            f"{path} spreads over {sheet.height:,} rows and {sheet.width:,} columns, too many for "
            "a word list; copy the list into a new file."
        )
    if len(sheets) > 1:
        progress.warn(f"{path} has several sheets; only the longest, {sheet.name}, was read.")
    above = sheet.start[0] if sheet.start else 0  # so that rows keep the sheet's numbers
    return [[]] * above + sheet.to_python()


def _document(file: io.BytesIO) -> tuple[str, list[list], bool]:
    """The title, the rows, and whether any are from a table.

    A heading that opens the document is its title, and the others become title cards.
    """
    import docx

    document, title, rows = docx.Document(file), "", list[list]()
    body = document.element.body
    headings = {each.style_id for each in document.styles if (each.name or "").startswith(HEADINGS)}
    for unseen in body.xpath(f".//w:tr[w:trPr/w:del] | {_NOT_SHOWN}"):
        unseen.getparent().remove(unseen)
    for block in _children(body, "p", "tbl"):
        if block.tag == f"{_WORD}tbl":
            rows += [row for each in _children(block, "tr") for row in _table_rows(each)]
        elif not (text := _text(block)).strip() or block.style not in headings:
            rows += [line.split("\t") for line in text.split("\n")]
        elif title or any(map(any, rows)):
            rows.append([f"# {tidy(text)}"])
        else:
            title = text
    return tidy(title), rows, any(True for _ in _children(body, "tbl"))


def _children(element: Any, *names: str) -> Iterator[Any]:
    """The children with these names, also where a content control or a change wraps them."""
    for child in element:
        if child.tag in [_WORD + name for name in names]:
            yield child
        else:
            yield from _children(child, *names)


def _text(element: Any) -> str:
    paragraphs = [element] if element.tag == f"{_WORD}p" else _children(element, "p")
    return "\n".join("".join(run.text for run in _children(each, "r")) for each in paragraphs)


def _table_rows(row: Any) -> list[list[str]]:
    """One row, unless every cell holds the same number of lines, which are then rows."""
    cells = []
    for cell in _children(row, "tc"):
        cells += [_text(cell).strip(), *[""] * (min(cell.grid_span, 64) - 1)]
    heights = {cell.count("\n") + 1 for cell in cells if cell}
    if len(heights) != 1:
        return [cells]
    height = heights.pop()
    lines = [cell.split("\n") if cell else [""] * height for cell in cells]
    return [list(each) for each in zip(*lines, strict=True)]
