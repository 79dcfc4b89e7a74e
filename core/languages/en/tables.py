"""Read the tables in resources/languages/en."""

from functools import cache

from core.phonetics.tables import Rows, read_rows
from core.runtime.folders import RESOURCES

FOLDER = RESOURCES / "languages" / "en"


def read_table(name: str) -> Rows:
    return read_rows(FOLDER / f"{name}.tsv")


@cache
def rows_by(name: str, column: str) -> dict[str, dict[str, str]]:
    """A table's rows by the value in one column. Of rows that share a value, the last is kept."""
    return {row[column]: row for row in read_table(name)}
