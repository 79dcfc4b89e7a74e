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

LayoutItem = QWidget | QLayout | None  # None adds a stretch.
Margins = tuple[int, int, int, int]
PANEL_MARGINS = (14, 12, 14, 12)
_ICON_SIZE_BESIDE_TEXT = QSize(20, 16)


def set_role(widget: QWidget, role: str) -> None:
    """Set the `role` property, by which the theme's style sheet styles the widget."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    """Return a label that never interprets rich text, since the text may come from a user."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap, indent=0)
    set_role(widget, role)
    return widget


def heading(text: str) -> QLabel:
    return label(text, "heading", wrap=False)


def button(
    text: str, clicked: Callable[[], object], icon_name: str = "", role: str = ""
) -> QPushButton:
    widget = QPushButton(text, autoDefault=False)
    widget.setIconSize(_ICON_SIZE_BESIDE_TEXT)
    if icon_name:
        widget.setIcon(icon(icon_name, "on_accent" if role == "primary" else "text"))
    set_role(widget, role)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: clicked())
    return widget


def _tool_button(role: str, with_text: bool) -> QToolButton:
    widget = QToolButton()
    widget.setIconSize(_ICON_SIZE_BESIDE_TEXT if with_text else QSize(18, 18))
    set_role(widget, role)
    if with_text:
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return widget


def icon_button(icon_name: str, tip: str, clicked: Callable[[], object]) -> QToolButton:
    widget = _tool_button("", with_text=False)
    widget.setIcon(icon(icon_name))
    widget.setToolTip(tip)
    widget.setAccessibleName(tip)
    widget.clicked.connect(lambda: clicked())
    return widget


def action_button(action: QAction, role: str = "", with_text: bool = False) -> QToolButton:
    widget = _tool_button(role, with_text)
    widget.setDefaultAction(action)
    return widget


def menu_button(icon_name: str, text: str, menu: QMenu) -> QToolButton:
    widget = _tool_button("plain", with_text=True)
    widget.setIcon(icon(icon_name))
    widget.setText(text)
    widget.setMenu(menu)
    widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return widget


def _fill_layout(
    layout: QBoxLayout, items: tuple[LayoutItem, ...], margins: Margins, spacing: int
) -> QBoxLayout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def row(*items: LayoutItem, margins: Margins = (0, 0, 0, 0), spacing: int = 6) -> QBoxLayout:
    return _fill_layout(QHBoxLayout(), items, margins, spacing)


def column(*items: LayoutItem, margins: Margins = (0, 0, 0, 0), spacing: int = 8) -> QBoxLayout:
    return _fill_layout(QVBoxLayout(), items, margins, spacing)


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
    widget = QFrame()
    set_role(widget, role)
    widget.setLayout(layout)
    return widget


def inspector(pages: dict[str, QWidget]) -> QTabWidget:
    """Return a tab widget of settings pages, each of which scrolls when the window is short."""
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


def splitter(name: str, panes: dict[QWidget, int], vertical: bool = False) -> QSplitter:
    """Return a splitter of `panes`, which maps each widget to its initial size.

    In a horizontal splitter only the widest pane stretches. The window saves the sizes in its
    settings under `name`."""
    result = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    result.setObjectName(name)
    result.setHandleWidth(1)
    result.setChildrenCollapsible(False)
    for index, (widget, size) in enumerate(panes.items()):
        result.addWidget(widget)
        result.setStretchFactor(index, int(vertical or size == max(panes.values())))
    result.setSizes(list(panes.values()))
    return result
