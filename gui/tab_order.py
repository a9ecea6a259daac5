"""Making Tab go through the window in reading order, whatever order its parts were built in."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def order_tab_stops(window: QWidget, regions: Sequence[QWidget]) -> None:
    """Put the tab stops that are showing in the order of `regions`; within one, they keep their own."""
    stops, widget = [], window.nextInFocusChain()
    while widget and widget is not window:
        takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
        if takes_tab and widget.isVisible() and widget.window() is window:
            stops.append(widget)
        widget = widget.nextInFocusChain()

    def place(stop: QWidget) -> int:
        holders = (place for place, region in enumerate(regions) if region.isAncestorOf(stop))
        return next(holders, len(regions))

    if (ordered := sorted(stops, key=place)) != stops:
        for first, second in pairwise(ordered):
            QWidget.setTabOrder(first, second)
