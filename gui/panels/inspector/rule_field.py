"""The field in which a rule is typed."""

from PySide6.QtCore import QEvent, QStringListModel, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from splitlens.core.problem import Problem
from splitlens.core.rule_parser import completions

Key = Qt.Key


class RuleField(QLineEdit):
    """Tab takes a completion. Enter takes one only if the arrows have chosen it, and otherwise applies the rule."""

    def __init__(self) -> None:
        super().__init__(maxLength=10_000_000)
        self.setObjectName("rule-field")
        self.setAccessibleName("Rule")
        self.problem: Problem | None = None
        self._offers = QStringListModel(self)
        self._completer = QCompleter(self._offers, self)
        self._completer.setWidget(self)
        self._completer.activated.connect(self._take)
        self.textEdited.connect(self._offer)

    @property
    def offers(self) -> list[str]:
        """The completions that are showing."""
        popup = self._completer.popup()
        return self._offers.stringList() if popup and popup.isVisible() else []

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and (offers := self.offers):
            popup = self._completer.popup()
            chosen = popup.currentIndex().row() if popup else -1
            entering = event.key() in (Key.Key_Return, Key.Key_Enter)
            if event.key() == Key.Key_Tab or (entering and chosen >= 0):
                self._take(offers[max(chosen, 0)])
                event.accept()
                return True
            if entering or event.key() == Key.Key_Escape:
                self.withdraw()
                if not entering:
                    event.accept()
                    return True
        return super().event(event)

    def withdraw(self) -> None:
        if popup := self._completer.popup():
            popup.hide()

    def _take(self, text: str) -> None:
        self.setText(text)
        self.textEdited.emit(text)

    def _offer(self, text: str) -> None:
        at_end = self.cursorPosition() == len(text)
        self._offers.setStringList(completions(text, self.problem) if self.problem and at_end else [])
        if self._offers.rowCount():
            self._completer.complete()
        else:
            self.withdraw()
