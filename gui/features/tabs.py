"""The tabs beneath the tree. Each is imported when it is first shown, which keeps start-up quick."""

from PySide6.QtWidgets import QWidget

from splitlens.gui.window import Window


def install(window: Window) -> None:
    def progress() -> QWidget:
        from splitlens.gui.plots.progress import ProgressTab

        return ProgressTab(window.store)

    window.tabs.add(10, "Progress", progress)
