"""Choose among the readings of each word by the sentence that it stands in."""

from dataclasses import replace

from core.phonetics.classes import DETERMINERS, word_class
from core.phonetics.endings import INFLECTIONS, stems, with_ending
from core.phonetics.homographs import ranked_readings
from core.phonetics.lexicon import Entry, plain_letters, pronounce, spell
from core.phonetics.personal import personal_entries, personal_key
from core.phonetics.stress import marked_syllable, stress_on
from core.phonetics.tokens import Token
from core.phonetics.transcriptions import read_sounds
from core.phonetics.words import Accent, Pronunciation


def choose_readings(tokens: list[Token], accent: Accent) -> list[Entry]:
    """Each word's readings, with the one meant here first."""
    personal = personal_entries(accent)
    shouting = not any(letter.islower() for t in tokens if not t.sounds for letter in t.text)
    entries = []
    for index, token in enumerate(tokens):
        if token.sounds:
            entries.append(Entry((token.sounds,), strong=True))
        elif own := _personal(token.text, personal, accent):
            entries.append(Entry((own,), strong=True))
        else:
            entries.append(_entry(tokens, index, shouting, accent))
    return entries


def _personal(word: str, personal: dict[str, str], accent: Accent) -> Pronunciation:
    key = personal_key(word)
    if key in personal:
        return read_sounds(personal[key], accent)
    for stem, ending in stems(key, INFLECTIONS) if personal else ():
        # "Li" must not change "lies", so a word of the dictionaries takes only a clitic.
        if stem in personal and ("'" in ending or len(stem) > 4 or pronounce(word, accent).guessed):
            return with_ending(read_sounds(personal[stem], accent), stem, ending, accent)
    return ()


def _entry(tokens: list[Token], index: int, shouting: bool, accent: Accent) -> Entry:
    word = tokens[index].text
    entry = pronounce(word, accent)
    readings = ranked_readings(tokens, index, accent) or entry.readings
    capitals = word.isupper() and len(word) > 1 and not shouting
    if word.isupper() and word.isalpha() and 1 < len(word) <= 4:
        letters = spell(plain_letters(word), accent)
        named = capitals and _names_letters(tokens, index)
        readings = (letters, *readings) if named else (*readings, letters)
    syllable = None if entry.guessed else marked_syllable(word, readings[0])
    if syllable is not None:
        readings = (stress_on(readings, syllable), *readings)
    strong = (
        capitals or tokens[index].quoted or (word in "Aa" and _is_letter_a(tokens, index, shouting))
    )
    return replace(entry, readings=readings, strong=strong)


def _names_letters(tokens: list[Token], index: int) -> bool:
    """ "The US" and "an IT job", but not "I want IT", where the capitals are emphasis."""
    word = tokens[index].text
    before = word_class(tokens[index - 1].text) if index else ""
    return word == "US" or (
        word in ("IT", "WHO", "SAT")
        and before in DETERMINERS | {"preposition"}
        and (before != "preposition" or tokens[index - 1].text == "in")
    )


def _is_letter_a(tokens: list[Token], index: int, shouting: bool) -> bool:
    """ "Plan A", "an A in maths" and "A B C", as against the article."""
    before = tokens[index - 1] if index and not tokens[index - 1].pause else Token("")
    after = tokens[index + 1].text if index + 1 < len(tokens) else ""
    no_noun = word_class(after) in ("be", "conjunction", "preposition", "to", "of", "modal", "as")
    in_a_row = len(after) == 1 and (
        after.lower() == "b" or len(before.text) == 1 and before.text != "I"
    )
    if in_a_row or (
        no_noun and after.lower() not in ("can", "will", "must", "like", "near", "being")
    ):
        return True
    inside = bool(before.text) and not shouting and tokens[index].text == "A"
    return inside and (word_class(before.text) in ("label", "article") or after.islower())
