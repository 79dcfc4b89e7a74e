"""What happens to words in a phrase: weak forms and the linking r."""

from core.phonetics.affixes import has_silent_r
from core.phonetics.classes import DETERMINERS, SUBJECTS, word_class
from core.phonetics.inventory import VOWELS
from core.phonetics.ipa import parse_ipa
from core.phonetics.tables import rows_by, table
from core.phonetics.words import Accent, Pronunciation, Segment

_LINKING_R = Segment("ɹ", traits=frozenset({"linking"}))


def weak_form(
    before: str, word: str, after: str, next_said: Pronunciation, accent: Accent
) -> Pronunciation:
    """The form that a small word takes between these two in its phrase; none if it stays strong."""
    if word.lower() not in rows_by("weak_forms", "word"):
        return ()
    holds = _conditions(before.lower(), word, after.lower())
    holds["vowel"] = _starts_with_vowel(next_said)
    rows = (row for row in table("weak_forms") if row["word"] == word.lower())
    return next((parse_ipa(row[accent], accent) for row in rows if holds[row["when"]]), ())


def linked(
    said: Pronunciation, spelling: str, next_said: Pronunciation, accent: Accent
) -> Pronunciation:
    """A British word's silent r is heard before a vowel: "far away"."""
    links = _starts_with_vowel(next_said) and has_silent_r(said, spelling, accent)
    return (*said, _LINKING_R) if links else said


def _starts_with_vowel(said: Pronunciation) -> bool:
    return bool(said) and said[0].symbol in VOWELS


def _conditions(before: str, word: str, after: str) -> dict[str, bool]:
    """The conditions that weak_forms.tsv names."""
    left, right = word_class(before), word_class(after)
    subject = word_class(after.partition("'")[0])
    asks = right in SUBJECTS and (not before or left == "question") and after != "it"
    perfect = right in ("adverb", "participle") or after == "been" or after.endswith("ed")
    governed = left in ("preposition", "of", "to", "do", "conjunction")
    governed |= left == "be" and right in DETERMINERS  # "Is that a cat?"
    noun = left in DETERMINERS | {"adjective"} or right == "of" or bool(before and word.istitle())
    # Left without its object, a small word is strong: "what he was in his youth".
    stranded = not after or (right == "conjunction" and word_class(word) != "conjunction")
    inside = {
        "": True,
        "to": after == "to",
        "auxiliary": asks or (perfect and left != "to" and word_class(word) == "have"),
        "be": after in ("is", "are", "was", "were") and left != "preposition" and before != "out",
        "clause": bool(before) and not governed and subject in SUBJECTS | DETERMINERS,
        "object": bool(before) and right in ("", "adjective", "quantifier"),
        "verb": not noun,
    }
    always = bool(after) or left != "conjunction"
    return {name: holds and not stranded for name, holds in inside.items()} | {"always": always}
