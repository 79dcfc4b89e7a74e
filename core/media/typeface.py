"""The bundled typeface. It covers Latin, Greek, Cyrillic and the whole IPA."""

import fontpkg_noto_sans

FAMILY: str = fontpkg_noto_sans.FAMILY
FONT_FILE = fontpkg_noto_sans.ROOT / "files" / "NotoSans[wdth,wght].ttf"
