"""Keeping a widget up to date only while it can be seen."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer, SignalInstance
from PySide6.QtWidgets import QWidget


class Live(QObject):
    """Calls `refresh` once after any burst of `signals` while `widget` shows, and when it shows again.

    It lives as long as the widget does. Because `refresh` comes a moment after the change, a widget paints
    from what it took at its last refresh, never from the store.
    """

    def __init__(self, widget: QWidget, refresh: Callable[[], object], *signals: SignalInstance) -> None:
        super().__init__(widget)
        self._widget, self._refresh, self._stale = widget, refresh, True
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._run)
        for signal in signals:
            signal.connect(self.invalidate)
        widget.installEventFilter(self)

    def invalidate(self) -> None:
        self._stale = True
        if self._widget.isVisible():
            self._timer.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._run()
        return False

    def _run(self) -> None:
        if self._stale:
            self._stale = False
            self._refresh()
