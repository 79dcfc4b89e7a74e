"""Apply the light or the dark theme to the application."""

from dataclasses import asdict
from functools import cache
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from core.render.fonts import font
from studio.shell.colours import DARK, LIGHT, ThemeColours
from studio.shell.icons import icon_svg

_Role = QPalette.ColorRole


@cache
def _icon_folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="tonguetip-")


def _icon_file(name: str, colour: str) -> str:
    """Write an icon to a file and return its path, since style sheets load images only from
    files."""
    path = Path(_icon_folder().name, f"{name}-{colour[1:]}.svg")
    path.write_bytes(icon_svg(name, colour).replace(b'"1.8"', b'"3"'))
    return path.as_posix()


def _palette(theme: ThemeColours) -> QPalette:
    palette = QPalette(QColor(theme.panel))
    for colour, roles in {
        theme.panel: (_Role.Window, _Role.Button, _Role.AlternateBase),
        theme.field: (_Role.Base, _Role.ToolTipBase),
        theme.text: (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
        theme.muted: (_Role.PlaceholderText,),
        theme.accent: (_Role.Highlight, _Role.Accent, _Role.Link),
        theme.on_accent: (_Role.HighlightedText,),
    }.items():
        for role in roles:
            palette.setColor(role, QColor(colour))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(theme.disabled))
    return palette


def apply_theme(name: str) -> None:
    """Apply the theme called `name`: "light", "dark" or "system"."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = DARK if name == "dark" or (name == "system" and system_is_dark) else LIGHT
    style_sheet = Template(Path(__file__).with_name("theme.qss").read_text("utf-8")).substitute(
        asdict(theme),
        down=_icon_file("chevron-down", theme.muted),
        up=_icon_file("chevron-up", theme.muted),
        tick=_icon_file("check", theme.on_accent),
    )
    if style_sheet != application.styleSheet():
        if not application.styleSheet():
            application.setStyle("Fusion")
            default_font = application.font()
            # The bundled font is a fallback that covers the whole IPA.
            default_font.setFamilies([*default_font.families(), *font(1).families()])
            application.setFont(default_font)
        application.setPalette(_palette(theme))
        application.setStyleSheet(style_sheet)
