"""The classes of the small words that hold a sentence together."""

from functools import cache

from core.phonetics.tables import table

DETERMINERS = frozenset(("article", "possessive"))
SUBJECTS = frozenset(("subject", "third", "you", "it"))


def word_class(word: str) -> str:
    """Its class in word_classes.tsv, or nothing for any other word."""
    return _classes().get(word.lower(), "")


@cache
def _classes() -> dict[str, str]:
    return {word: row["class"] for row in table("word_classes") for word in row["words"].split()}
