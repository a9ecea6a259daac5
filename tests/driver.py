"""Working the real window as a user does."""

from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from splitlens.core import start
from splitlens.gui.opening import open_path, open_sample
from splitlens.gui.widgets import file_dialogs
from splitlens.gui.widgets.live import caught_up


def descendants(parent, kind=QObject):
    """In place of `findChildren`, after which PySide keeps a wrapper of each child for as long as `parent` lives."""
    found, waiting = [], parent.children()[::-1]
    while waiting:
        child = waiting.pop()
        found += [child] * isinstance(child, kind)
        if kind is QObject or child.isWidgetType():
            waiting += child.children()[::-1]
    return found


class Driver:
    def __init__(self, window, qtbot, monkeypatch):
        self.window, self.store, self.qtbot, self._monkeypatch = window, window.store, qtbot, monkeypatch

    @property
    def document(self):
        return self.store.document

    @property
    def tree(self):
        return self.store.document.tree

    def settle(self):
        """Wait until no job runs and every panel has caught up."""
        quiet = 0
        while quiet < 3:
            QApplication.processEvents()
            quiet = quiet + 1 if self.window.jobs.idle and caught_up() else 0
            if not self.window.jobs.idle:
                self.qtbot.waitUntil(lambda: self.window.jobs.idle, timeout=120_000)

    def open(self, path):
        open_path(self.window, Path(path))
        self.settle()

    def open_sample(self, name):
        open_sample(self.window, name)
        self.settle()

    def open_frame(self, frame, target, **settings):
        self.store.show(start(frame, target, **settings), "table")
        self.settle()

    def press(self, *keys):
        """Keys such as "Space" or "Ctrl+Z", sent to whatever has the focus."""
        for key in keys:
            combination = QKeySequence(key)[0]
            focus = QApplication.focusWidget() or self.window
            QTest.keyClick(focus, combination.key(), combination.keyboardModifiers())
            self.settle()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)
        self.settle()

    def find(self, name):
        """The visible widget with this object name."""
        found = [widget for widget in self.window.findChildren(QWidget, name) if widget.isVisible()]
        assert found, f"nothing named {name} is showing"
        return found[0]

    def click(self, widget):
        QTest.mouseClick(self.find(widget) if isinstance(widget, str) else widget, Qt.MouseButton.LeftButton)
        self.settle()

    def run(self, command):
        assert self.window.commands.table[command].enabled(), f"{command} is disabled"
        self.window.commands.run(command)
        self.settle()

    def answer_file_dialog(self, path):
        """Make every file dialog from now on choose `path`."""
        self._monkeypatch.setattr(file_dialogs, "_ask", lambda *_: path and Path(path))

    def text(self, widget=None):
        """The text of every label showing in a widget, or in the window."""
        labels = (self.find(widget) if isinstance(widget, str) else widget or self.window).findChildren(QLabel)
        return "\n".join(label.text() for label in labels if label.isVisible())
