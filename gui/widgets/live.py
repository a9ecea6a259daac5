"""Keeping a widget up to date only while it can be seen."""

import time
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer, SignalInstance
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

# Seconds of refreshing after which the window paints and takes input before it goes on.
_TURN = 0.008
_due: dict["Live", None] = {}


class Live(QObject):
    """Calls `refresh` once after any burst of `signals` while `widget` shows, and when it shows again.

    It lives as long as the widget does. Because `refresh` comes a moment after the change, a widget paints
    from what it took at its last refresh, never from the store.
    """

    def __init__(self, widget: QWidget, refresh: Callable[[], object], *signals: SignalInstance) -> None:
        super().__init__(widget)
        self._widget, self._refresh, self._stale = widget, refresh, True
        for signal in signals:
            signal.connect(self.invalidate)
        widget.installEventFilter(self)

    def invalidate(self) -> None:
        self._stale = True
        if self._widget.isVisible():
            if not _due:
                QTimer.singleShot(0, _take_turn)
            _due[self] = None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self.run()
        return False

    def run(self) -> None:
        if self._stale:
            self._stale = False
            self._refresh()


def caught_up() -> bool:
    """Whether no widget is waiting for its refresh."""
    return not _due


def _take_turn() -> None:
    end = time.perf_counter() + _TURN
    try:
        while _due and time.perf_counter() < end:
            live = next(iter(_due))
            del _due[live]
            if isValid(live):
                live.run()
    finally:
        if _due:
            # A millisecond's wait lets the paints that are pending go first.
            QTimer.singleShot(1, _take_turn)
