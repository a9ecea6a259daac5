"""Using idle moments to build what would otherwise stall the window at its first use."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module

from splitlens import gui
from splitlens.gui.widgets.live import in_turns
from splitlens.gui.widgets.slots import Deferred
from splitlens.gui.window import Window


def preload(window: Window) -> None:
    in_turns(window, _chores(window))


def _chores(window: Window) -> Iterator[None]:
    yield from _imports("plots", "panels")
    yield from window.pages.prepare("tree")
    yield from window.views.prepare("canvas")
    for deferred in (*window.inspector.findChildren(Deferred), *window.tabs.findChildren(Deferred)):
        content = deferred.content
        yield
        content.ensurePolished()
        yield
    yield from _imports("lab", "learn")
    yield from window.views.prepare("outline")
    for name in ("compare", "lab"):
        yield from window.pages.prepare(name)


def _imports(*packages: str) -> Iterator[None]:
    for name in packages:
        package = import_module(f"{gui.__name__}.{name}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
            yield
