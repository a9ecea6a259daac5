"""Lines, points and captions on the lab's charts."""

import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt

from splitlens.gui.theme import theme


def stroke(chart: pg.PlotItem, x: ArrayLike, y: ArrayLike, ink: str, width: float = 2, dashed: bool = False) -> None:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    chart.plot(x, y, pen=pg.mkPen(ink, width=width, style=style), antialias=True)


def dots(chart: pg.PlotItem, x: ArrayLike, y: ArrayLike, fill: str, size: ArrayLike, edge: str = "") -> None:
    pen = pg.mkPen(edge or theme.colours.surface, width=2 if edge else 1)
    chart.addItem(pg.ScatterPlotItem(x, y, size=size, brush=pg.mkBrush(fill), pen=pen))


def caption(chart: pg.PlotItem, text: str, x: float, y: float, ink: str, anchor: tuple[float, float]) -> None:
    """Plain text. `anchor` is the point of its box, from (0, 0) at the top left, that lies at (x, y)."""
    item = pg.TextItem(text, ink, anchor=anchor)
    item.setFont(theme.font(12, bold=True))
    item.setPos(x, y)
    chart.addItem(item, ignoreBounds=True)
