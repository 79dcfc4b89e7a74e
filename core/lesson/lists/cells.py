"""What a cell of a word list looks like it holds."""

import re
import unicodedata

from core.languages.registry import is_in_phone_alphabet

_ENCLOSED = re.compile(r"(/[^/]+/|\[[^\]]+\]|\{[^}]+\})")
_IPA_LETTER = re.compile(r"[ɐ-ʯˈˌːθðŋæ]")
_PICTURE = re.compile(r".+\.(png|jpe?g|gif|webp|svg|bmp|tiff?|hei[cf]|avif|psd)", re.IGNORECASE)
_NOT_IPA = re.compile(r"[A-Z0-9α-ηι-ω]")  # θ is the one Greek letter of English IPA
VERSUS = re.compile(r"\s+(?:vs\.?|versus|v\.)\s+", re.IGNORECASE)


def is_pronunciation(cell: str) -> bool:
    """Enclosed as dictionaries print it, or one or two words that have IPA letters."""
    if not re.sub(r"[\s,;/]", "", _ENCLOSED.sub("", VERSUS.sub(" ", cell))):
        return bool(_ENCLOSED.search(cell))
    words = VERSUS.sub(" ", cell).split()
    marked = [word for word in words if _IPA_LETTER.search(word)]
    bare = not (_ENCLOSED.search(cell) or _NOT_IPA.search(cell) or is_other_script(cell))
    return is_in_phone_alphabet(cell) or (bare and 2 * len(marked) > len(words))


def is_picture(cell: str) -> bool:
    return bool(_PICTURE.fullmatch(cell))


def is_marker(cell: str) -> bool:
    """A list's number or bullet; U+F0B7 is Word's."""
    return bool(re.fullmatch(r"\d+[.)]?|[a-z][.)]|[•◦▪‣·*–—\uf0b7-]", cell))


def is_other_script(cell: str) -> bool:
    """It has letters that neither English nor IPA uses."""
    return any(
        letter.isalpha()
        and letter not in "θβχ"
        and not unicodedata.name(letter, "").startswith(("LATIN", "MODIFIER"))
        for letter in cell
    )


def ends_sentence(cell: str) -> bool:
    return cell.rstrip("\"'”’) ").endswith((".", "?", "!", "…"))
