"""The rows of cells in a list, whatever program saved it."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from datetime import date, time
from pathlib import Path

from core.lesson.lists.cells import ends_sentence, is_other_script, is_picture, is_pronunciation
from core.lesson.lists.columns import CellRow, names_columns
from core.lesson.text_file import read_text_file
from core.media.limits import read_file
from core.runtime.errors import InputError
from core.runtime.progress import Progress

SHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLES = (".csv", ".tsv")
LIST_ENDINGS = (".txt", *TABLES, *SHEETS, ".docx")
OTHER_DOCUMENTS = (".doc", ".rtf", ".odt", ".pdf", ".pages", ".numbers", ".html", ".htm")
HEADINGS = ("Title", "Heading")  # Word's styles
SEPARATORS = "\t;,|，；"
# Excel's hint at the separator, and the fences and rules of a list pasted from Markdown.
NOT_ROWS = re.compile(r'^("?sep=."?|```\w*|[|:=_ -]{3,})$', re.MULTILINE)
MOST_TEXT_BYTES = 5_000_000
MOST_UNPACKED_BYTES = 200_000_000
MOST_CELLS = 2_000_000


def read_rows(path: Path, progress: Progress) -> tuple[str, list[CellRow]]:
    """The title that a document has as such, if any, and the rows."""
    ending = path.suffix.lower()
    if ending in OTHER_DOCUMENTS:
        raise InputError(f"{path} is not a list that can be read; save it as .docx, .xlsx or text.")
    if ending not in (*SHEETS, ".docx"):
        if len(read_file(path, MOST_TEXT_BYTES + 1)) > MOST_TEXT_BYTES:
            raise InputError(f"{path} is over 5 MB, too long for a word list; split it.")
        return "", split_rows(read_text_file(path, progress), str(path), table=ending in TABLES)
    file = io.BytesIO(read_file(path))
    try:
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as packed:
                if sum(entry.file_size for entry in packed.infolist()) > MOST_UNPACKED_BYTES:
                    raise ValueError("it unpacks to over 200 MB")
        file.seek(0)
        is_document = ending == ".docx"
        title, rows = _document(file) if is_document else ("", _sheet_rows(file, path, progress))
        return _tidy(title), [tuple(map(_tidy, row)) for row in rows]
    except InputError:
        raise
    except Exception as error:  # each reader has its own family of errors
        cause = " ".join(str(error).split())
        raise InputError(f"Cannot read {path} as {ending} ({cause}); save it again.") from error


def split_rows(text: str, source: str, table: bool = False) -> list[CellRow]:
    """Outside a `table`, a comma may be only a sentence's own, and is taken so unless it shows."""
    text = re.sub(r"\r\n?|[\v\f\x85\u2028\u2029]", "\n", text).replace("\ufeff", "")
    text = NOT_ROWS.sub("", text)
    try:
        readings = [list(_rows(text, separator, table)) for separator in SEPARATORS]
    except csv.Error as error:
        raise InputError(
            f"{source} has a very long line, or a quotation mark that never closes; "
            "put one item on each line."
        ) from error
    rows = max(readings, key=lambda rows: sum(len(row) > 1 for row in rows))
    filled = [row for row in rows if any(row)]
    if len(filled) == 1 and not names_columns(filled[0][1:]):
        words = re.split(r"\s*[,;]\s*", ",".join(filled[0]).strip(",;"))
        prose = words[0].istitle() and words[-1].islower()
        if (
            len(words) > 2
            and not prose
            and all(re.fullmatch(r"[A-Za-z'’-]+", word) for word in words)
        ):
            return [(word,) for word in words]  # a whole list on one line
    return rows


def _rows(text: str, separator: str, table: bool) -> Iterator[CellRow]:
    lines = text.split("\n")
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    headed = False
    start = 0
    for cells in reader:
        raw, start = lines[start : reader.line_num], reader.line_num
        row = tuple(map(_tidy, cells))
        if "\n".join(raw).count('"') % 2 and len(raw) > 1:
            # A stray quotation mark, not a cell of several lines.
            yield from (tuple(map(_tidy, line.split(separator))) for line in raw)
            continue
        headed = headed or (len(row) > 1 and names_columns(row))
        whole = not headed and _is_prose(raw[0], row, separator, table)
        yield (_tidy(raw[0]),) if whole and len(raw) == 1 else row


def _is_prose(line: str, row: CellRow, separator: str, table: bool) -> bool:
    if len(row) < 2:
        return line.startswith('"') and not line.rstrip().endswith('"')
    if separator not in ",;" or (table and not ends_sentence(line)):
        return False
    spaced = not re.search(rf"{separator}(?![ \xa0]|\d{{3}}\b|[\"”] )", line.rstrip())
    return spaced and not any(
        is_pronunciation(cell) or is_picture(cell) or is_other_script(cell) for cell in row[1:]
    )


def _tidy(cell: object) -> str:
    """A spreadsheet turns the word "true" into a truth value, and 7 into 7.0."""
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, date):
        return f"{cell:%B} {cell.day}, {cell.year}"
    if isinstance(cell, time):
        return f"{cell.hour}:{cell:%M}"
    text = re.sub(r"[\x00-\x08\x0e-\x1f\x7f\xad\u200b\ufeff]", "", str(cell))
    return " ".join(unicodedata.normalize("NFC", text).split())


def _sheet_rows(file: io.BytesIO, path: Path, progress: Progress) -> list[list]:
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
    return sheet.to_python()


def _document(file: io.BytesIO) -> tuple[str, list]:
    """A heading that opens the document is its title, and the others become title cards."""
    import docx
    from docx.table import Table

    document, title, rows = docx.Document(file), "", list[CellRow]()
    for block in document.iter_inner_content():
        if isinstance(block, Table):
            rows += [_table_row(row.cells) for row in block.rows]
        elif not (block.text and block.style and block.style.name.startswith(HEADINGS)):
            rows.append((block.text,))
        elif title or any(map(any, rows)):
            rows.append((f"# {block.text}",))
        else:
            title = block.text
    if not document.tables:
        rows = split_rows("\n".join(row[0] for row in rows), "The document")
    return title, rows


def _table_row(cells: tuple) -> CellRow:
    """A merged cell is listed once for each column that it spans."""
    return tuple("" if n and cell is cells[n - 1] else cell.text for n, cell in enumerate(cells))
