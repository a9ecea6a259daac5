"""Keeping Python's cycle collector on the GUI thread, and its pauses short.

Left alone it runs on whichever thread allocates, and a Qt object destroyed on a worker crashes the process.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QTimer

_INTERVAL = 500
# One collection in this many looks at old objects too.
_THOROUGH = 10


@contextmanager
def collecting_here() -> Iterator[None]:
    """For the length of the block, collect only from a timer on this thread."""
    was_enabled, timer = gc.isenabled(), QTimer(interval=_INTERVAL)
    timer.timeout.connect(lambda: gc.collect(2 if gc.get_count()[2] >= _THOROUGH else 1))
    gc.disable()
    timer.start()
    try:
        yield
    finally:
        timer.stop()
        gc.unfreeze()
        if was_enabled:
            gc.enable()


def spare_what_exists() -> None:
    """Keep the libraries' own objects out of every later collection: going through them stalls the window."""
    gc.freeze()
