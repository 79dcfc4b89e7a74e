"""Refuse a word in any script but Latin, naming the script, so that it is never skipped."""

import re
import unicodedata

from core.languages.en.transcriptions import IPA_ONLY
from core.runtime.errors import InputError

_KNOWN_AS = {"CJK": "Chinese", "HIRAGANA": "Japanese", "KATAKANA": "Japanese", "HANGUL": "Korean"}
_IN_IPA = frozenset("θβεφαәӕ")


def refuse_other_scripts(text: str) -> None:
    for word in re.findall(r"[^\s/\[\],.!?]+", unicodedata.normalize("NFKC", text)):
        scripts = {letter: _script(letter) for letter in word if letter.isalnum()}
        foreign = {letter: script for letter, script in scripts.items() if script}
        transcribed = foreign.keys() <= _IN_IPA and (IPA_ONLY.search(word) or f"{word}/" in text)
        if foreign and not transcribed:
            script = "Japanese" if "Japanese" in foreign.values() else next(iter(foreign.values()))
            raise InputError(
                f"“{word[:40]}” is in {script} script, and only English is read; remove it, "
                "or give its sounds as IPA between slashes."
            )


def _script(letter: str) -> str:
    name = unicodedata.name(letter, "an unknown").replace("-", " ").split()[0]
    if name in ("LATIN", "MODIFIER", "DIGIT"):
        return ""
    return _KNOWN_AS.get(name, name.title())
