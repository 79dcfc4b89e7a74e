"""The timeline as a picture: waveform, tiers, curves and the playhead."""

from collections.abc import Mapping

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QColor

from core.animation.timeline import Timeline
from studio.lesson.curves import Series
from studio.lesson.tiers import HEIGHT, ROWS, Tiers
from studio.shell.colours import colours

CURVES = ("Lips", "Tongue", "Soft palate", "Voicing")
_SHORTEST_VIEW = 0.1
_INSET = 0.12  # of a row's height, left clear above and below its curve


class TimelinePlot(pg.PlotWidget):
    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.box = self.getViewBox()
        self.duration = self._limit = 1.0
        self.frozen = False  # the view stays put, as during a drag
        self.tiers = Tiers()
        self.series = {
            name: pg.PlotCurveItem(antialias=name in CURVES) for name in ("Voice", *CURVES)
        }
        self.playhead = pg.InfiniteLine()
        self.hint = pg.TextItem(anchor=(0.5, 0.5))
        self.hint.setPos(0.5, HEIGHT / 2)
        for item in (*self.series.values(), self.tiers, self.hint, self.playhead):
            self.addItem(item, ignoreBounds=True)
        self.hideButtons()
        self.box.invertY()
        self.box.setMouseEnabled(x=True, y=False)
        self.box.setRange(xRange=(0, 1), yRange=(0, HEIGHT), padding=0)
        self.getPlotItem().setContentsMargins(0, 4, 12, 0)
        names = self.getAxis("left")
        names.setTicks([[(top + height / 2, name) for name, (top, height) in ROWS.items()]])
        names.setStyle(tickLength=0, tickTextOffset=10)
        names.setWidth(self.fontMetrics().horizontalAdvance("Soft palate") + 26)
        self.getAxis("bottom").setStyle(tickLength=4, maxTickLevel=1, maxTextLevel=1)
        self.setMinimumHeight(196)
        self._dress()

    def put(self, timeline: Timeline | None, duration: float, hint: str = "") -> None:
        self.duration = max(duration, _SHORTEST_VIEW)
        self.tiers.put(timeline)
        self.hint.setText(hint)
        self.hint.setPos(self.duration / 2, HEIGHT / 2)
        if not self.frozen:
            self.fit_limits()

    def fit_limits(self) -> None:
        """A view of the whole stays a view of the whole."""
        whole = self.box.viewRect().width() >= self._limit - 1e-6
        self._limit = self.duration
        self.box.setLimits(xMin=0, xMax=self.duration, minXRange=_SHORTEST_VIEW)
        if whole:
            self.zoom(None)

    def draw(self, series: Mapping[str, Series | None]) -> None:
        for name, values in series.items():
            top, height = ROWS[name]
            floor, span = top + height * (1 - _INSET), height * (1 - 2 * _INSET)
            if values is None:
                self.series[name].setData([], [])
            else:
                self.series[name].setData(values[0], floor - span * values[1])
                self.series[name].setFillLevel(floor if name in CURVES else None)

    def set_time(self, time: float) -> None:
        self.playhead.setValue(time)
        view = self.box.viewRect()
        if not self.frozen and not view.left() <= time <= view.right() + 1e-6:
            left = time - 0.1 * view.width()
            self.box.setXRange(left, left + view.width(), padding=0)

    def zoom(self, factor: float | None) -> None:
        if factor is None:
            self.box.setXRange(0, self.duration, padding=0)
        else:
            self.box.scaleBy(x=1 / factor, center=QPointF(self.playhead.value(), 0))

    def spot(self, pixel: QPointF) -> tuple[float, str]:
        """The time and the row at a place in the widget."""
        place = self.box.mapSceneToView(self.mapToScene(pixel.toPoint()))
        rows = (name for name, (top, height) in ROWS.items() if top <= place.y() < top + height)
        return place.x(), next(rows, "")

    def pixel(self, time: float, row: str) -> QPointF:
        top, height = ROWS[row]
        return QPointF(self.mapFromScene(self.box.mapViewToScene(QPointF(time, top + height / 2))))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and "playhead" in vars(self):
            self._dress()
        super().changeEvent(event)

    def _dress(self) -> None:
        theme = colours()
        self.setBackground(theme.field)
        self.playhead.setPen(pg.mkPen(theme.playhead, width=1.5))
        self.hint.setColor(theme.muted)
        self.series["Voice"].setPen(theme.muted)
        for name, colour in zip(CURVES, theme.curves, strict=True):
            wash = QColor(colour)
            wash.setAlpha(48)
            self.series[name].setPen(colour)
            self.series[name].setBrush(wash)
        for side, line in (("left", theme.field), ("bottom", theme.line)):
            self.getAxis(side).setPen(line)
            self.getAxis(side).setTickPen(line)
            self.getAxis(side).setTextPen(theme.muted)
