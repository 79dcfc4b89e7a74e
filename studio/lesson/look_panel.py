"""How the whole lesson looks: style, layout, captions, cues, and the teacher's own branding."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QWidget

from core.project.media import Media, read_illustration, read_media
from core.render.cues.overlay import CUE_TITLES, DEFAULT_CUES
from core.render.fonts import FONT_ENDINGS, family_of
from core.render.look import SHAPES, Look, colours_of
from studio.bench import Bench
from studio.drops import PICTURES
from studio.shell.attachment import Attachment
from studio.shell.controls import PANEL_MARGINS, column, form, heading, icon_button, row
from studio.shell.fields import Choice, Swatch, Switch
from studio.style.choice import StyleChoice

_VIEWS = {"both": "Side and front", "side": "Side", "front": "Front"}
_SHAPES = {"wide": "Wide (16:9)", "square": "Square", "upright": "Upright (9:16)"}
_NOTATIONS = {"ipa": "Dictionary IPA", "narrow": "Narrow IPA", "spelling": "Spelling"}
_SWITCHES = {"mirrored": "Mirrored", "captions": "Captions", "pitch": "Stress and pitch line"}
_COLOURS = {"ground": "Page", "ink": "Text", "highlight": "Light"}


def _read_font(path: Path) -> Media:
    family_of(str(path))  # refuses what is no font
    return read_media(path)


class LookPanel(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench, self._document = bench, bench.document
        self.style_choice = StyleChoice(bench.document)
        setter = partial(partial, self._set)
        self.choices = {
            "view": Choice(_VIEWS, setter("view")),
            "size": Choice({}, setter("size")),
            "notation": Choice(_NOTATIONS, setter("notation")),
            "font": Choice({}, lambda family: self._change(font=family, font_file=None)),
        }
        self.switches = {name: Switch(text, setter(name)) for name, text in _SWITCHES.items()}
        self.cues = {
            name: Switch(text, partial(self._cue, name)) for name, text in CUE_TITLES.items()
        }
        self.swatches = {name: Swatch(text, setter(name)) for name, text in _COLOURS.items()}
        self.clear = Switch(
            "Transparent page", lambda on: self._set("ground", "transparent" if on else None)
        )
        self.clear.setToolTip("For WebM and PNG frames, to lay over other video")
        self.plain = icon_button(
            "rotate-ccw", "The usual colours", partial(self._change, **dict.fromkeys(_COLOURS))
        )
        self.files = {
            "font_file": self._attachment("font_file", "font file", list(FONT_ENDINGS), _read_font),
            "logo": self._attachment("logo", "logo", PICTURES, read_illustration),
        }
        choices, switches = self.choices, self.switches
        self.setLayout(
            column(
                form(
                    {"Style": self.style_choice, "View": choices["view"], "Frame": choices["size"]}
                ),
                switches["mirrored"],
                *(
                    heading("Captions"),
                    switches["captions"],
                    choices["notation"],
                    switches["pitch"],
                ),
                *(heading("Cues"), *self.cues.values()),
                heading("Your own look"),
                form(
                    {
                        "Font": choices["font"],
                        "": self.files["font_file"],
                        "Logo": self.files["logo"],
                    }
                ),
                row(*self.swatches.values(), spacing=4),
                *(row(self.clear, None, self.plain), None),
                margins=PANEL_MARGINS,
            )
        )

    def refresh(self) -> None:
        look = self._document.lesson.appearance
        self.style_choice.refresh()
        sizes = {SHAPES[name]: text for name, text in _SHAPES.items()}
        self.choices["size"].offer(
            {**sizes, look.size: sizes.get(look.size, "{}×{}".format(*look.size))}
        )
        families = (look.font, *QFontDatabase.families(QFontDatabase.WritingSystem.Latin))
        self.choices["font"].offer({"": "Standard"} | {name: name for name in families if name})
        for fields in (self.choices, self.switches, self.files):
            for name, field in fields.items():
                field.put(getattr(look, name))
        for dependent in (self.choices["notation"], self.switches["pitch"]):
            dependent.setEnabled(look.captions)
        for name, switch in self.cues.items():
            switch.put(name in self._cues)
        usual = Look()
        shown = colours_of(
            Look(
                ground=look.ground or usual.ground,
                ink=look.ink or "",
                accent=look.highlight or usual.accent,
            )
        )
        for swatch, colour in zip(
            self.swatches.values(), (shown.ground, shown.ink, shown.accent), strict=True
        ):
            swatch.put(colour.name() if colour.alpha() else "#ffffff")
        self.clear.put(look.ground == "transparent")
        self.plain.setEnabled(any(getattr(look, name) for name in _COLOURS))

    @property
    def _cues(self) -> frozenset[str]:
        cues = self._document.lesson.appearance.cues
        return DEFAULT_CUES if cues is None else cues

    def _attachment(
        self, name: str, noun: str, endings: list[str], read: Callable[[Path], Media]
    ) -> Attachment:
        def load(path: Path) -> None:
            self._bench.imports.queue(lambda _: read(path), partial(self._set, name))

        return Attachment(noun, {noun.capitalize(): endings}, load, partial(self._set, name, None))

    def _change(self, **fields: Any) -> None:
        lesson = self._document.lesson
        self._document.edit(
            "Change Look", replace(lesson, appearance=replace(lesson.appearance, **fields))
        )

    def _set(self, name: str, value: Any) -> None:
        self._change(**{name: value})

    def _cue(self, name: str, on: bool) -> None:
        self._set("cues", self._cues | {name} if on else self._cues - {name})
