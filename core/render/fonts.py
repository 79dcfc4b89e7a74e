"""Fonts: our own first, which covers the IPA, and the system's for other scripts."""

import unicodedata
from contextlib import suppress
from functools import cache
from pathlib import Path

from PySide6.QtCore import QLocale, QStandardPaths
from PySide6.QtGui import QFont, QFontDatabase, QTextLayout

from core.media.limits import read_file
from core.media.typeface import FONT_FILE
from core.render.qt import ensure_qt
from core.runtime.errors import InputError

FONT_ENDINGS = (".ttf", ".otf", ".ttc", ".woff", ".woff2")
SCRIPT_NAMES = {
    "Cjk": "Chinese",
    "Hiragana": "Japanese",
    "Katakana": "Japanese",
    "Hangul": "Korean",
}


def font(pixels: float, weight: int = 400, family: str = "") -> QFont:
    """Return a font. `family` is an installed family or a file; our own font fills its gaps."""
    chosen = QFont([family_of(name) for name in (family, str(FONT_FILE)) if name])
    chosen.setPixelSize(max(1, round(pixels)))
    # From 700, Qt's PDF writer prints our variable font twice to embolden it. Just below, it takes
    # the same bold face and prints it once.
    chosen.setWeight(QFont.Weight(weight if family else min(weight, 690)))
    # Unhinted text scales evenly, so a preview and an export break their lines alike.
    chosen.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    chosen.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return chosen


@cache
def family_of(name: str) -> str:
    """Return Qt's name for this family or font file."""
    ensure_qt()
    if name.lower().endswith(FONT_ENDINGS):
        number = QFontDatabase.addApplicationFontFromData(read_file(Path(name)))
        if families := QFontDatabase.applicationFontFamilies(number):
            return families[0]
        raise InputError(f"{name} is not a font that can be read; choose a TTF or OTF file.")
    family_of(str(FONT_FILE))
    if name.casefold() not in (family.casefold() for family in QFontDatabase.families()):
        raise InputError(f'No font called "{name}" is installed; install it or choose its file.')
    return name


def missing_scripts(text: str, family: str = "") -> tuple[str, ...]:
    """Return the scripts in the text for which this computer has no font."""
    letters = (c for c in dict.fromkeys(text) if unicodedata.category(c)[0] in "LNS")
    return tuple(dict.fromkeys(_script(c) for c in letters if not _is_drawn(c, family)))


def installed_fonts() -> list[object]:
    """A value that changes with the fonts that Qt can choose from, or with its choice of them."""
    family_of(str(FONT_FILE))
    found: list[object] = [QLocale().name(), *QFontDatabase.families()]
    for folder in QStandardPaths.standardLocations(QStandardPaths.StandardLocation.FontsLocation):
        for path in sorted(Path(folder).rglob("*.*")):
            with suppress(OSError):
                found.append((str(path), path.stat().st_mtime_ns))
    return found


def _is_drawn(character: str, family: str) -> bool:
    layout = QTextLayout(character, font(16, family=family))
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return all(all(run.glyphIndexes()) for run in layout.glyphRuns())


def _script(character: str) -> str:
    if unicodedata.category(character)[0] == "S":
        return "emoji and symbols"
    script = unicodedata.name(character, "unknown").split()[0].title()
    return SCRIPT_NAMES.get(script, script)
