"""Using the first idle moments to load what would otherwise stall the window at its first use."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module

from PySide6.QtCore import QTimer

from splitlens import gui
from splitlens.gui.widgets.slots import Deferred
from splitlens.gui.window import Window

# Milliseconds between chores, in which the window answers.
_PAUSE = 4


def preload(window: Window) -> None:
    chores, timer = _chores(window), QTimer(window, interval=_PAUSE)
    timer.timeout.connect(lambda: timer.stop() if next(chores, True) else None)
    window.closed.connect(timer.stop)
    timer.start()


def _chores(window: Window) -> Iterator[None]:
    """Yields after each piece of work."""
    yield from _imports("plots", "panels")
    window.pages.page("tree")
    window.views.page("canvas")
    for deferred in (*window.inspector.findChildren(Deferred), *window.tabs.findChildren(Deferred)):
        yield
        deferred.content.ensurePolished()
    yield from _imports("lab", "learn")


def _imports(*packages: str) -> Iterator[None]:
    for name in packages:
        package = import_module(f"{gui.__name__}.{name}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
            yield
