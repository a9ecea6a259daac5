"""Saving the project, the title's mark for unsaved work, and asking before hand-made work is discarded."""

from pathlib import Path

from PySide6.QtCore import QEventLoop, QObject, Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from splitlens.core.formatting import count_text
from splitlens.core.saving.project import SUFFIX, save_project
from splitlens.gui.commands import Command
from splitlens.gui.recent import remember
from splitlens.gui.saved import as_project, has_unsaved_hand_work, is_modified, mark_saved, saved
from splitlens.gui.store import Work
from splitlens.gui.theme import theme
from splitlens.gui.widgets.basics import set_role
from splitlens.gui.widgets.file_dialogs import ask_to_save
from splitlens.gui.window import Window

Answer = QMessageBox.StandardButton


def install(window: Window) -> None:
    store, saver = window.store, _Saver(window)

    def own_work_shows() -> bool:
        return store.work is not None and not store.borrowed

    tip = "Save the table, the settings and the tree in one file"
    window.commands.add(
        Command("file.save", "Save project", saver.save, "File", 200, "Ctrl+S", own_work_shows, tip=tip),
        Command(
            "file.save_as", "Save project as…", lambda: saver.save(True), "File", 210, "Ctrl+Shift+S", own_work_shows
        ),
    )
    window.discard_guards.append(saver.may_discard)


def ask_about_unsaved(parent: QWidget, work: Work) -> Answer:
    box = QMessageBox(parent)
    box.setWindowTitle("Unsaved work")
    box.setTextFormat(Qt.TextFormat.PlainText)
    contains = "A project file contains the table's data." if as_project(work).table else ""
    box.setText(
        f"Save your work on {work.name}?\n\nYou have made changes by hand that are not saved yet. {contains}".rstrip()
    )
    box.setStandardButtons(Answer.Save | Answer.Discard | Answer.Cancel)
    box.button(Answer.Discard).setText("&Discard")
    set_role(box.button(Answer.Save), "primary")
    box.setDefaultButton(Answer.Save)
    answer = Answer(box.exec())
    box.deleteLater()
    return answer


class _Saver(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._store = window, window.store
        self._store.changed.connect(self._show_state)
        theme.changed.connect(self._note_colours)

    def save(self, ask: bool = False) -> None:
        self._store.after_edits(lambda: self._write(ask))

    def may_discard(self) -> bool:
        self._finish_writing()
        work = self._store.own_work
        if not (work and has_unsaved_hand_work(work)):
            return True
        answer = ask_about_unsaved(self._window, work)
        if answer == Answer.Save:
            self._write(ask=False)
            self._finish_writing()
            return not has_unsaved_hand_work(work)
        return answer == Answer.Discard

    def _write(self, ask: bool) -> None:
        work = self._store.own_work
        if not (work and (path := self._choose(work) if ask or not saved(work).path else saved(work).path)):
            return
        project = as_project(work)

        def done(_: None) -> None:
            mark_saved(work, project, path)
            remember(path)
            self._store.changed.emit()
            self._store.reported.emit(f"Saved {path}")

        self._window.jobs.run(path, lambda progress: save_project(path, project, progress), done, f"Saving {path.name}")

    def _choose(self, work: Work) -> Path | None:
        title, kind = "Save the project", "Splitlens project"
        if table := as_project(work).table:
            title += f" – the file contains the data ({count_text(table.rows, 'row')})"
            kind += ", contains the data"
        return ask_to_save(self._window, title, str(saved(work).path or work.name + SUFFIX), f"{kind} (*{SUFFIX})")

    def _finish_writing(self) -> None:
        """Wait for the files that the user asked for."""
        jobs, loop = self._window.jobs, QEventLoop()
        jobs.changed.connect(loop.quit)
        while jobs.writing:
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        jobs.changed.disconnect(loop.quit)

    def _note_colours(self) -> None:
        if self._store.work:
            saved(self._store.work).colours = dict(theme.class_overrides)
            self._show_state()

    def _show_state(self) -> None:
        work = self._store.work
        self._window.setWindowModified(work is not None and not self._store.borrowed and is_modified(work))
