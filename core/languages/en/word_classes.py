"""The grammatical classes of function words."""

from functools import cache

from core.languages.en.tables import read_table

DETERMINERS = frozenset(("article", "possessive"))
SUBJECTS = frozenset(("subject", "third", "you", "it"))


def word_class(word: str) -> str:
    """The word's class in word_classes.tsv, or "" if it is not listed."""
    return _classes().get(word.lower(), "")


@cache
def _classes() -> dict[str, str]:
    return {
        word: row["class"] for row in read_table("word_classes") for word in row["words"].split()
    }
