"""What happens to words in a phrase: weak forms and the linking r."""

from collections.abc import Sequence

from core.phonetics.classes import DETERMINERS, SUBJECTS, word_class
from core.phonetics.endings import has_silent_r
from core.phonetics.inventory import VOWELS
from core.phonetics.ipa import parse_ipa
from core.phonetics.tables import table
from core.phonetics.words import Accent, Pronunciation, Segment

_LINKING_R = Segment("ɹ", traits=frozenset({"linking"}))
_BEFORE_A_VERB = ("adverb", "not", "participle")


def weak_form(words: Sequence[str], index: int, vowel_next: bool, accent: Accent) -> Pronunciation:
    """The form that a small word takes at this place in its phrase; none if it stays strong."""
    word = words[index].lower()
    before = words[index - 1].lower() if index else ""
    after = words[index + 1].lower() if index + 1 < len(words) else ""
    rows = [row for row in table("weak_forms") if row["word"] == word]
    if not rows:
        return ()
    left, right = word_class(before), word_class(after)
    participle = right in _BEFORE_A_VERB or after == "been" or after.endswith("ed")
    asks = right in SUBJECTS and left in ("", "question") and (not before or left == "question")
    applies = {
        "": True,
        "vowel": vowel_next,
        "to": after == "to",
        "auxiliary": asks or (participle and word not in ("do", "does")),
        "clause": bool(before)
        and left not in ("preposition", "of", "to", "do")
        and right in SUBJECTS | DETERMINERS,
        "object": bool(before) and right in ("", "adjective", "quantifier"),
        "verb": left not in DETERMINERS | {"adjective"}
        and right != "of"
        and (not index or words[index].islower()),
    }
    for row in rows:
        if (row["when"] == "always" and (after or left != "conjunction")) or (
            after and applies.get(row["when"])
        ):
            return parse_ipa(row[accent], accent)
    return ()


def linked(
    said: Pronunciation, spelling: str, after: Pronunciation, accent: Accent
) -> Pronunciation:
    """A British word's silent r is heard before a vowel: "far away"."""
    links = bool(after) and after[0].symbol in VOWELS and has_silent_r(said, spelling, accent)
    return (*said, _LINKING_R) if links else said
