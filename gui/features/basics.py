"""Undo and redo, the dark theme, and help."""

from importlib.metadata import PackageNotFoundError, version

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QFormLayout, QMessageBox

from splitlens.core.editing.history import History
from splitlens.gui.commands import Command
from splitlens.gui.theme import theme
from splitlens.gui.widgets.basics import label, row
from splitlens.gui.window import Window


def install(window: Window) -> None:
    store = window.store

    def history() -> History | None:
        return store.work.history if store.work else None

    def undo_text() -> str:
        return f"Undo {past.entries[past.position].label}"[:60] if (past := history()) and past.can_undo else "Undo"

    def redo_text() -> str:
        return f"Redo {past.entries[past.position + 1].label}"[:60] if (past := history()) and past.can_redo else "Redo"

    def redo() -> None:
        if past := history():
            store.revisit(past.position + 1)

    def can_undo() -> bool:
        return store.editing or bool((past := history()) and past.can_undo)

    def can_redo() -> bool:
        return not store.editing and bool((past := history()) and past.can_redo)

    window.commands.add(
        Command("edit.undo", undo_text, store.undo, "Edit", 10, "Ctrl+Z", can_undo),
        Command("edit.redo", redo_text, redo, "Edit", 20, "Ctrl+Shift+Z; Ctrl+Y", can_redo),
        Command(
            "view.dark",
            "Dark theme",
            lambda: theme.set_dark(not theme.dark),
            "View",
            900,
            "Ctrl+D",
            checked=lambda: theme.dark,
        ),
        Command("help.keys", "Keys", lambda: _show_keys(window), "Help", 10, "F1"),
        Command("help.about", "About Splitlens", lambda: _show_about(window), "Help", 20),
    )


def _show_keys(window: Window) -> None:
    commands, native = window.commands, QKeySequence.SequenceFormat.NativeText
    listed = sorted((each for each in commands.table.values() if each.keys), key=lambda each: (each.menu, each.order))
    lines = [("Arrows", "Move the selection")]
    lines += [(commands.actions[each.id].shortcut().toString(native), each.label.rstrip("…")) for each in listed]
    forms = [QFormLayout(horizontalSpacing=16), QFormLayout(horizontalSpacing=16)]
    for position, (keys, text) in enumerate(lines):
        forms[2 * position // len(lines)].addRow(label(keys, "strong"), label(text))
    dialog = QDialog(window)
    dialog.setWindowTitle("Keys")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLayout(row(forms[0], 32, forms[1], margins=(20, 16, 20, 16)))
    dialog.open()


def _show_about(window: Window) -> None:
    try:
        release = version("splitlens")
    except PackageNotFoundError:
        release = ""
    text = f"Splitlens {release}\n\nAn explorer for decision trees, under the MIT licence."
    box = QMessageBox(QMessageBox.Icon.NoIcon, "About Splitlens", text, parent=window)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
