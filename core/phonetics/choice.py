"""Choose among the readings of each word by the sentence that it stands in."""

from dataclasses import replace

from core.phonetics.affixes import INFLECTIONS, stems, with_ending
from core.phonetics.classes import DETERMINERS, word_class
from core.phonetics.homographs import ranked_readings
from core.phonetics.lexicon import Entry, pronounce, spell
from core.phonetics.personal import personal_entries, personal_key
from core.phonetics.phonics import word_part
from core.phonetics.stress import marked_syllable, stress_on
from core.phonetics.tables import rows_by
from core.phonetics.tokens import Token
from core.phonetics.transcriptions import read_sounds
from core.phonetics.words import Accent, Pronunciation

_NEVER_AFTER_AN_ARTICLE = ("be", "conjunction", "to", "of", "as", "article", "subject")


def choose_readings(tokens: list[Token], accent: Accent) -> list[Entry]:
    """Each word's readings, with the one meant here first."""
    personal = personal_entries(accent)
    # Capitals mean emphasis or letters only where there are small letters too.
    cased = any(letter.islower() for token in tokens if not token.sounds for letter in token.text)
    entries = []
    for index, token in enumerate(tokens):
        own = token.sounds or _personal(token.text, personal, accent)
        entries.append(Entry((own,), strong=True) if own else _entry(tokens, index, cased, accent))
    return entries


def _personal(word: str, personal: dict[str, str], accent: Accent) -> Pronunciation:
    key = personal_key(word)
    if key in personal:
        return read_sounds(personal[key], accent)
    for stem, ending in stems(key, INFLECTIONS) if personal else ():
        # An entry for "Jame" must not change "James", so a short stem takes no ending that
        # would make a word of the dictionaries.
        if stem in personal and ("'" in ending or len(stem) > 4 or pronounce(word, accent).guessed):
            return with_ending(read_sounds(personal[stem], accent), stem, ending, accent)
    return ()


def _entry(tokens: list[Token], index: int, cased: bool, accent: Accent) -> Entry:
    word = tokens[index].text
    before = tokens[index - 1].text if index and not tokens[index - 1].pause else ""
    after = tokens[index + 1].text if index + 1 < len(tokens) and not tokens[index].pause else ""
    abbreviates = (before or after) and word in rows_by("abbreviations", "written")  # "main st"
    if not abbreviates and (part := word_part(word, accent)):
        return Entry(part, strong=True)
    entry = pronounce(word, accent)
    readings = ranked_readings(tokens, index, accent) or entry.readings
    if word.isupper() and word.isascii() and word.isalpha() and 1 < len(word) <= 4:
        letters = spell(word, accent)
        named = cased and _names_letters(before, word)
        readings = (letters, *readings) if named else (*readings, letters)
    syllable = marked_syllable(word, readings[0])
    if syllable is not None:
        readings = (stress_on(readings, syllable), *readings)
    emphatic = cased and word.isupper() and len(word) > 1
    letter = word.lower() == "a" and _is_letter_a(before, word == "A" and cased, after)
    return replace(entry, readings=readings, strong=emphatic or letter or tokens[index].quoted)


def _names_letters(before: str, word: str) -> bool:
    """As in "the US" and "an IT job", but not "I want IT", where the capitals are emphasis."""
    as_a_noun = word_class(before) in DETERMINERS or before.lower() == "in"
    return word == "US" or (word in ("IT", "WHO", "SAT") and as_a_noun)


def _is_letter_a(before: str, capital: bool, after: str) -> bool:
    """As in "plan A", "an A in maths" and "a b c"; otherwise it is the article."""
    in_a_row = len(after) == 1 and (after.lower() in "be" or (len(before) == 1 and before != "I"))
    named = word_class(after) in _NEVER_AFTER_AN_ARTICLE or word_class(before) == "article"
    if in_a_row or named or (capital and after in ("plus", "minus")):
        return True
    return capital and bool(before) and (word_class(before) == "label" or after.islower())
