"""A combo box that chooses the lesson's style from the built-in styles and the lesson's own."""

from dataclasses import replace

from core.render.style import built_in_styles
from studio.document import Document
from studio.shell.fields import ComboBox


class StyleComboBox(ComboBox):
    def __init__(self, document: Document) -> None:
        super().__init__(
            {}, lambda name: document.edit("Change Style", replace(document.lesson, style=name))
        )
        self.setAccessibleName("Style")
        self._document = document
        self._built_in = {name: name.title() for name in built_in_styles()}

    def refresh(self) -> None:
        lesson = self._document.lesson
        self.set_options(
            self._built_in | {each.name: each.name for each in lesson.styles if each.picture}
        )
        self.set_value(lesson.style)
