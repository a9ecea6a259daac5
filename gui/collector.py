"""Keeping Python's cycle collector on the GUI thread.

Left alone it runs on whichever thread allocates, and a Qt object destroyed on a worker crashes the process.
"""

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtWidgets import QApplication

_collectors: list[GarbageCollector] = []


def collect_on_this_thread(app: QApplication) -> None:
    if not _collectors:
        _collectors.append(GarbageCollector(interval=1.0))
        _collectors[0].timer.setParent(app)
