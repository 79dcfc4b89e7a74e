"""Write words for captions and lists, by the conventions of their language."""

from core.languages.accent import AccentCode
from core.languages.registry import language_of
from core.phonetics.notation import CaptionText, Notation
from core.phonetics.words import Phone, Word


def caption(word: Word, accent: AccentCode, notation: Notation = "ipa") -> CaptionText:
    """The word's text and each phone's span in it. A word typed as sounds always shows IPA."""
    if notation == "spelling" and not word.typed:
        return CaptionText(word.text, tuple(phone.letters for phone in word.phones))
    return language_of(accent).ipa.write_word(word.phones, accent, notation == "narrow")


def transcribe(word: Word, accent: AccentCode) -> str:
    """The word as a learner's dictionary prints it. Read as IPA, this gives its sounds again."""
    return write_ipa(word.phones, accent)


def write_ipa(phones: tuple[Phone, ...], accent: AccentCode) -> str:
    return language_of(accent).ipa.write_word(phones, accent, False).text
