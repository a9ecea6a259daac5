"""The curved band that joins a card to its parent."""

import math

from PySide6.QtGui import QPainterPath


class Ribbon:
    """Its middle runs from (start, top) to (end, bottom). An *offset* is a distance to the right of the middle."""

    def __init__(self, start: float, top: float, end: float, bottom: float, width: float) -> None:
        self._start, self._top, self._end, self._bottom = start, top, end, bottom
        # Where the ribbon runs sideways its edges must part vertically, or it would pinch to a line.
        lean = math.atan2(2 * (end - start), bottom - top)
        most = 0.65 * (bottom - top) / max(width, 1)
        self._lift = min(max(math.tan(lean / 2) * 4 / 3, -most), most)

    def line(self, offset: float = 0.0) -> QPainterPath:
        start, end, bend, path = self._start + offset, self._end + offset, self._bend(offset), QPainterPath()
        path.moveTo(start, self._top)
        path.cubicTo(start, bend, end, bend, end, self._bottom)
        return path

    def band(self, left: float, right: float) -> QPainterPath:
        start, end, bend, path = self._start + right, self._end + right, self._bend(right), self.line(left)
        path.lineTo(end, self._bottom)
        path.cubicTo(end, bend, start, bend, start, self._top)
        path.closeSubpath()
        return path

    def _bend(self, offset: float) -> float:
        return (self._top + self._bottom) / 2 - offset * self._lift
