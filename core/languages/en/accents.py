"""The two accents of English."""

from core.languages.accent import Accent, AccentCode
from core.languages.en.tables import FOLDER, read_table

AMERICAN, BRITISH = "us", "gb"


def _accent(code: AccentCode, name: str, description: str, aliases: tuple[str, ...]) -> Accent:
    phonemes = (row["symbol"] for row in read_table("sounds") if code in row["accents"].split())
    return Accent(code, name, description, tuple(phonemes), FOLDER / f"clips-{code}.toml", aliases)


ACCENTS = (
    _accent(AMERICAN, "American", "General American", ("american", "ame")),
    _accent(BRITISH, "British", "standard southern British", ("uk", "british", "bre")),
)
