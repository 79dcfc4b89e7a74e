"""A plot of the training loss against the step."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent

from core.tract.curves import Points
from studio.shell.colours import colours


class LossPlot(pg.PlotWidget):
    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.curve = pg.PlotCurveItem(antialias=True)
        self.addItem(self.curve)
        self.hideButtons()
        self.setMouseEnabled(x=False, y=False)
        self.setFixedHeight(170)
        self.setAccessibleName("Loss while learning")
        self._apply_theme()

    def set_curve(self, curve: Points) -> None:
        self.curve.setData(*curve.T)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "curve"):
            self._apply_theme()
        super().changeEvent(event)

    def _apply_theme(self) -> None:
        theme = colours()
        self.setBackground(theme.panel)
        self.curve.setPen(pg.mkPen(theme.accent, width=2))
        for side, title in (("left", "Loss"), ("bottom", "Step")):
            axis = self.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=1, maxTextLevel=1)
            axis.setPen(theme.line)
            axis.setTextPen(theme.muted)
            axis.setLabel(title)
