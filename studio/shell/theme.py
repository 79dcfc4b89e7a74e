"""Dress the application in the light or the dark theme."""

from dataclasses import asdict
from functools import cache
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from core.render.fonts import font
from studio.shell.colours import DARK, LIGHT, Colours
from studio.shell.icons import icon_svg

Role = QPalette.ColorRole


@cache
def _icon_folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="tonguetip-")


def _icon_file(name: str, colour: str) -> str:
    """A style sheet takes its pictures from files only."""
    path = Path(_icon_folder().name, f"{name}-{colour[1:]}.svg")
    path.write_bytes(icon_svg(name, colour).replace(b'"1.8"', b'"3"'))
    return path.as_posix()


def _palette(theme: Colours) -> QPalette:
    palette = QPalette(QColor(theme.panel))
    for colour, roles in {
        theme.panel: (Role.Window, Role.Button, Role.AlternateBase),
        theme.field: (Role.Base, Role.ToolTipBase),
        theme.text: (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText),
        theme.muted: (Role.PlaceholderText,),
        theme.accent: (Role.Highlight, Role.Accent, Role.Link),
        theme.on_accent: (Role.HighlightedText,),
    }.items():
        for role in roles:
            palette.setColor(role, QColor(colour))
    for role in (Role.WindowText, Role.Text, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(theme.disabled))
    return palette


def apply_theme(name: str) -> None:
    """`name` is "light", "dark" or "system"."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = DARK if name == "dark" or (name == "system" and system_is_dark) else LIGHT
    sheet = Template(Path(__file__).with_name("theme.qss").read_text("utf-8")).substitute(
        asdict(theme),
        down=_icon_file("chevron-down", theme.muted),
        up=_icon_file("chevron-up", theme.muted),
        tick=_icon_file("check", theme.on_accent),
    )
    if sheet != application.styleSheet():
        if not application.styleSheet():
            application.setStyle("Fusion")
            usual = application.font()
            usual.setFamilies([*usual.families(), *font(1).families()])  # ours has all of the IPA
            application.setFont(usual)
        application.setPalette(_palette(theme))
        application.setStyleSheet(sheet)
