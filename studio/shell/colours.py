"""The colours of the light and the dark theme."""

from dataclasses import dataclass

from PySide6.QtGui import QGuiApplication


@dataclass(frozen=True)
class ThemeColours:
    panel: str
    canvas: str  # The background behind pictures.
    field: str
    raised: str  # Hovered controls, and the timeline's intervals.
    line: str
    text: str
    muted: str
    disabled: str
    accent: str
    on_accent: str
    selection: str
    playhead: str
    warning: str
    warning_back: str
    danger: str
    danger_back: str
    curves: tuple[str, str, str, str]


LIGHT = ThemeColours(
    panel="#f8f9fa",
    canvas="#e6e9ed",
    field="#ffffff",
    raised="#e9ecf0",
    line="#d3d8df",
    text="#1c2430",
    muted="#5b6675",
    disabled="#a4acb8",
    accent="#0b7a75",
    on_accent="#ffffff",
    selection="#d3ecea",
    playhead="#d9433b",
    warning="#8a5a00",
    warning_back="#fdf0cf",
    danger="#b3261e",
    danger_back="#fce4e2",
    curves=("#c2417d", "#d1641c", "#6a58c9", "#1a76c2"),
)
DARK = ThemeColours(
    panel="#20242b",
    canvas="#14171c",
    field="#191c22",
    raised="#2f3540",
    line="#39404c",
    text="#e7eaef",
    muted="#9ba5b4",
    disabled="#5d6674",
    accent="#45c7bd",
    on_accent="#062523",
    selection="#1f4546",
    playhead="#ff7a70",
    warning="#f2c464",
    warning_back="#41361b",
    danger="#ff9d96",
    danger_back="#4a2524",
    curves=("#f088b7", "#f5a261", "#aa9df5", "#6ab5f0"),
)


def colours() -> ThemeColours:
    """Return the colours of the current theme."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT
