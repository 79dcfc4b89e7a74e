"""Read tab-separated tables of phonetic facts."""

import csv
from functools import cache
from pathlib import Path

from core.runtime.folders import RESOURCES

CARRIER = "◌"  # a combining mark is shown on this

Rows = tuple[dict[str, str], ...]


@cache
def read_rows(path: Path) -> Rows:
    """The rows of a table. Lines that start with # explain it."""
    lines = path.read_text(encoding="utf-8").replace(CARRIER, "").splitlines()
    rows = (line for line in lines if not line.startswith("# "))
    return tuple(csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))


def chart_table(name: str) -> Rows:
    return read_rows(RESOURCES / "ipa" / f"{name}.tsv")
