"""Cut a text into the words to be said and the pauses between them."""

import re
import unicodedata
from dataclasses import dataclass, replace

from core.phonetics.classes import word_class
from core.phonetics.ipa import read_ipa
from core.phonetics.lexicon import hyphenated_parts, is_known
from core.phonetics.prose import spell_out
from core.phonetics.transcriptions import IPA_ONLY, read_transcription, split_transcriptions
from core.phonetics.words import Accent, Pause, Pronunciation
from core.runtime.errors import InputError

_LETTERS = r"(?:[^\W\d_]|[\u0300-\u036f])+"
_PIECE = re.compile(
    r"(?P<initials>(?:[A-Za-z]\.)+[A-Za-z](?![\w'])\.?|Ph\.D\.?|\b[A-HJ-Z]\.(?= ?[A-Z]))"
    rf"|(?P<word>'?{_LETTERS}(?:(?:'|-\n?){_LETTERS})*'?)"
    r"|(?P<dash>(?<!\w)-+(?!\w)|--+)|(?P<other>\S|\n)"
)
_PAUSES: dict[str, Pause] = {".": "stop", "?": "question", "!": "exclamation"}
_SILENT = "\"'-*#^¡¿"
_WRAPPED = 45  # a line this long was probably broken by its page, not by its writer


@dataclass(frozen=True)
class Token:
    text: str
    pause: Pause = ""
    sounds: Pronunciation = ()  # for a word that was typed as IPA or ARPAbet
    quoted: bool = False  # alone in quotation marks: named, not used


def tokenise(text: str, accent: Accent) -> list[Token]:
    tokens: list[Token] = []
    for piece, transcribed in split_transcriptions(text):
        if not transcribed:
            _add_prose(tokens, spell_out(piece, accent), accent)
            continue
        for written, sounds, pause in read_transcription(piece, accent):
            _add_sounds(tokens, written, sounds)
            if pause:
                _pause(tokens, "comma")
    return tokens


def _add_sounds(tokens: list[Token], written: str, sounds: Pronunciation) -> None:
    """A single sound stands apart, so that it is neither clipped nor changed by its neighbours.
    A schwa between other transcribed words is the article."""
    article = sounds[0].symbol in "əɚ" and bool(
        tokens and tokens[-1].sounds and not tokens[-1].pause
    )
    apart = len(sounds) == 1 and not article and (sounds[0].symbol != "aɪ" or not written)
    if apart:
        _pause(tokens, "comma")
    tokens.append(Token(written, "comma" if apart else "", sounds))


def _add_prose(tokens: list[Token], prose: str, accent: Accent) -> None:
    for match in _PIECE.finditer(prose):
        piece, after = match[0], prose[match.end() : match.end() + 30]
        if match["initials"]:
            following = re.match(r" +([A-Z]\w*)(?!\.)", after)
            ends = piece[-1] == "." and len(piece) > 2 and following and word_class(following[1])
            tokens.append(Token(piece, "stop" if ends else ""))
        elif match["word"]:
            quoted = prose[match.start() - 1 : match.start()] == '"' == after[:1]
            _add_word(tokens, piece.replace("\n", ""), quoted, accent)
        elif piece == "\n":
            line = prose[: match.start()].rpartition("\n")[2]
            wrapped = len(line) >= _WRAPPED or (
                " " in line.strip()
                and after[:1].islower()
                and word_class(line.split()[-1]) in ("article", "of", "to", "conjunction")
            )
            if not wrapped or after[:1] == "\n":
                _pause(tokens, "comma")
        elif match["dash"] or piece not in _SILENT:
            _pause(tokens, _pause_at(piece, after))


def _add_word(tokens: list[Token], word: str, quoted: bool, accent: Accent) -> None:
    quoted = quoted or word[0] == word[-1] == "'"
    if word != word.strip("'") and not (
        word.count("'") == 1
        and word.lower() in ("'em", "'cause", "'til", "'tis")
        or word.lower().endswith("in'")
        and not is_known(word.strip("'"))
    ):
        word = word.strip("'")
    plain = re.sub("[ˈˌ]", "", word).replace("æ", "ae")
    if IPA_ONLY.search(word) and not is_known(plain) and (IPA_ONLY.search(plain) or word.islower()):
        _add_sounds(tokens, word, read_ipa(word, accent))
    else:
        tokens.extend(Token(part, quoted=quoted) for part in hyphenated_parts(word))


def _pause_at(mark: str, after: str) -> Pause:
    kind = unicodedata.category(mark[0])
    if (
        kind[0] in "NM"
        and mark not in "\ufe0f\ufe0e\u20e3"
        or kind in ("Sc", "Cs")
        or mark == "\ufffd"
    ):
        name = unicodedata.name(mark, "a broken character").lower()
        raise InputError(f"The text holds {name}, which cannot be read; write it in English words.")
    if mark == "." and after[:1] == ".":
        return ""
    return _PAUSES.get(mark, "comma")


def _pause(tokens: list[Token], pause: Pause) -> None:
    """The strongest of several marks in a row decides."""
    order = ("", "comma", "stop", "exclamation", "question")
    if tokens and order.index(pause) > order.index(tokens[-1].pause):
        tokens[-1] = replace(tokens[-1], pause=pause)
