"""The Help menu's dialogs."""

from importlib.metadata import version

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from studio.shell.actions import ActionRegistry
from studio.shell.controls import column, form, heading, label, row
from studio.shell.dialogs import Dialog

_COLUMNS = (("file", "edit", "view"), ("lesson", "style", "clips"), ("playback",))
_WIDGET_SHORTCUTS = {
    "Choose a sound on the timeline": "Left, Right",
    "Move its end; its start": "Shift+Arrows; Ctrl+Arrows",
    "Change it": "Enter",
    "Choose a point on a picture": "Page Up, Page Down",
    "Nudge it; by ten pixels": "Arrows; Shift+Arrows",
    "Zoom; pan": "Wheel; drag the background",
}


def show_shortcuts(parent: QWidget, actions: ActionRegistry) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    columns = []
    for names in _COLUMNS:
        groups = {
            actions.menus[name].menuAction().iconText(): {
                action.iconText().rstrip("…"): keys
                for action in actions.menus[name].actions()
                if (keys := action.shortcut().toString(native))
            }
            for name in names
        }
        if names is _COLUMNS[-1]:
            groups["Timeline and pictures"] = _WIDGET_SHORTCUTS
        layout = form({})
        for title, entries in groups.items():
            layout.addRow(heading(title))
            for description, keys in entries.items():
                layout.addRow(description, label(keys, "hint", wrap=False))
        columns.append(column(layout, None))
    Dialog(parent, "Keyboard shortcuts").open_with(row(*columns, spacing=36))


def show_about(parent: QWidget) -> None:
    Dialog(parent, "About Tonguetip").open_with(
        column(
            label(f"Tonguetip {version('tonguetip')}", "title"),
            label("A studio for pronunciation animations."),
            label("Your lessons, pictures and recordings stay on this computer.", "hint"),
            label("Made with Qt for Python, pyqtgraph and Lucide icons.", "hint"),
        )
    )
