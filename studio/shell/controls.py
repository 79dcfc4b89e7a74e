"""Labels, buttons and layouts with the studio's spacing."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QTabWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from studio.shell.icons import icon

Part = QWidget | QLayout | None  # None is stretch
Margins = tuple[int, int, int, int]
PANEL_MARGINS = (14, 12, 14, 12)
_BESIDE_TEXT = QSize(20, 16)


def set_role(widget: QWidget, role: str) -> None:
    """Choose the widget's look in the theme's style sheet."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    """Always plain text, since it may be a user's."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap, indent=0)
    set_role(made, role)
    return made


def heading(text: str) -> QLabel:
    return label(text, "heading", wrap=False)


def button(
    text: str, clicked: Callable[[], object], picture: str = "", role: str = ""
) -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setIconSize(_BESIDE_TEXT)
    if picture:
        made.setIcon(icon(picture, "on_accent" if role == "primary" else "text"))
    set_role(made, role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: clicked())
    return made


def _tool(role: str, named: bool) -> QToolButton:
    made = QToolButton()
    made.setIconSize(_BESIDE_TEXT if named else QSize(18, 18))
    set_role(made, role)
    if named:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def icon_button(picture: str, tip: str, clicked: Callable[[], object]) -> QToolButton:
    made = _tool("", named=False)
    made.setIcon(icon(picture))
    made.setToolTip(tip)
    made.setAccessibleName(tip)
    made.clicked.connect(lambda: clicked())
    return made


def action_button(action: QAction, role: str = "", named: bool = False) -> QToolButton:
    made = _tool(role, named)
    made.setDefaultAction(action)
    return made


def menu_button(picture: str, text: str, menu: QMenu) -> QToolButton:
    made = _tool("plain", named=True)
    made.setIcon(icon(picture))
    made.setText(text)
    made.setMenu(menu)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return made


def _filled(
    layout: QBoxLayout, parts: tuple[Part, ...], margins: Margins, spacing: int
) -> QBoxLayout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: Part, margins: Margins = (0, 0, 0, 0), spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margins, spacing)


def column(*parts: Part, margins: Margins = (0, 0, 0, 0), spacing: int = 8) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margins, spacing)


def form(rows: dict[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(10)
    layout.setVerticalSpacing(6)
    for name, field in rows.items():
        caption = label(name, wrap=False)
        caption.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        layout.addRow(caption, field)
        if isinstance(field, QWidget):
            caption.setBuddy(field)
    return layout


def pane(layout: QLayout, role: str = "") -> QFrame:
    made = QFrame()
    set_role(made, role)
    made.setLayout(layout)
    return made


def inspector(pages: dict[str, QWidget]) -> QTabWidget:
    """Tabs of settings, each of which scrolls when the window is short."""
    tabs = QTabWidget(usesScrollButtons=False)
    tabs.tabBar().setDocumentMode(True)
    tabs.tabBar().setDrawBase(False)
    tabs.tabBar().setExpanding(True)
    tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
    tabs.setMinimumWidth(tabs.fontMetrics().averageCharWidth() * max(40, 7 * len(pages)))
    for name, page in pages.items():
        area = QScrollArea(widgetResizable=True)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setWidget(page)
        tabs.addTab(area, name)
    return tabs


def splitter(name: str, panes: dict[QWidget, int], upright: bool = False) -> QSplitter:
    """Of panes side by side, the widest takes spare room.

    The window remembers the sizes by `name`."""
    made = QSplitter(Qt.Orientation.Vertical if upright else Qt.Orientation.Horizontal)
    made.setObjectName(name)
    made.setHandleWidth(1)
    made.setChildrenCollapsible(False)
    for index, (widget, size) in enumerate(panes.items()):
        made.addWidget(widget)
        made.setStretchFactor(index, int(upright or size == max(panes.values())))
    made.setSizes(list(panes.values()))
    return made
