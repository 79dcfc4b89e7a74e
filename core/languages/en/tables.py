"""Read the tables in resources/languages/en."""

import csv
from functools import cache

from core.runtime.folders import RESOURCES

FOLDER = RESOURCES / "languages" / "en"


@cache
def read_table(name: str) -> tuple[dict[str, str], ...]:
    """The rows of a tab-separated table. Lines that start with # explain it."""
    lines = (FOLDER / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    rows = (line for line in lines if not line.startswith("# "))
    return tuple(csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))


@cache
def rows_by(name: str, column: str) -> dict[str, dict[str, str]]:
    """A table's rows by the value in one column. Of rows that share a value, the last is kept."""
    return {row[column]: row for row in read_table(name)}
