"""Making Tab go through the window in reading order, whatever order its parts were built in."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def move_focus(window: QWidget, regions: Sequence[QWidget], forward: bool) -> bool:
    """Focus the next tab stop, taking `regions` in order. Says whether it could."""

    def is_stop(widget: QWidget) -> bool:
        takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
        return bool(takes_tab) and widget.isVisible() and widget.isEnabled() and widget.window() is window

    def place(stop: QWidget) -> int:
        return next((place for place, region in enumerate(regions) if region.isAncestorOf(stop)), len(regions))

    stops, widget, current = [], window.nextInFocusChain(), window.focusWidget()
    while widget and widget is not window:
        if widget is current or is_stop(widget):
            stops.append(widget)
        widget = widget.nextInFocusChain()
    if current not in stops:
        return False
    stops.sort(key=place)
    reason = Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason
    stops[(stops.index(current) + (1 if forward else -1)) % len(stops)].setFocus(reason)
    return True
