"""A pane that scrolls down and never across."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget


class Scrolling(QScrollArea):
    """Tab stops at it only if it has a `name`, which suits content with no control of its own to scroll by."""

    def __init__(self, content: QWidget | None = None, name: str = "") -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if name else Qt.FocusPolicy.NoFocus)
        self.setAccessibleName(name)
        if content:
            self.setWidget(content)

    def replace(self, content: QWidget) -> None:
        """The old content is deleted later, since one of its buttons may still be handling its click."""
        if old := self.takeWidget():
            old.deleteLater()
        self.setWidget(content)
