"""Text to words, syllables and phones."""

import re
from collections.abc import Mapping

from core.phonetics.allophones import in_context, with_syllabic_consonants
from core.phonetics.arpabet import read_arpabet
from core.phonetics.british import to_british
from core.phonetics.ipa import read_ipa
from core.phonetics.sources import cmu_entries
from core.phonetics.syllables import syllabify
from core.phonetics.words import Accent, Pronunciation, Word
from core.runtime.errors import InputError


def read_text(
    text: str, accent: Accent = "us", chosen: Mapping[tuple[int, str], Pronunciation] | None = None
) -> tuple[Word, ...]:
    words = []
    for index, token in enumerate(re.findall(r"/[^/]+/|\{[^}]+\}|[A-Za-z']+", text)):
        if token[0] == "/":
            said = read_ipa(token, accent)
        else:
            from core.phonetics.guessing import guess

            said = read_arpabet(token[1:-1]) if token[0] == "{" else (*cmu_entries(token), ())[0]
            said = said or guess(token.lower().replace("'", ""))
            said = to_british(said, token) if accent == "gb" else said
        said = (chosen or {}).get((index, token)) or with_syllabic_consonants(said, accent)
        words.append(Word(token, syllabify(said), typed=token[0] in "/{"))
    if not words:
        raise InputError("There is nothing to say; type a word or a sentence.")
    return tuple(in_context(words, accent))
