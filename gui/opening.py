"""Bringing work into the window, and writing files out of it."""

from collections.abc import Callable
from pathlib import Path

from splitlens.core.files import write_file
from splitlens.core.opening import open_document
from splitlens.core.progress import Progress
from splitlens.core.reading import ReadOptions
from splitlens.core.samples import samples
from splitlens.core.settings import Settings
from splitlens.gui.recent import remember
from splitlens.gui.widgets.file_dialogs import ask_to_save
from splitlens.gui.window import Window


def open_path(window: Window, path: Path, settings: Settings | None = None, options: ReadOptions | None = None) -> None:
    if window.may_discard():
        window.store.take_back()
        window.store.open(
            path.stem,
            lambda progress: open_document(path, settings or Settings(), options or ReadOptions(), progress),
            lambda: remember(path),
        )


def open_sample(window: Window, name: str) -> None:
    if window.may_discard():
        window.store.take_back()
        window.store.open(name, lambda _: samples()[name].start())


def export_file(window: Window, title: str, ending: str, kinds: str, make: Callable[[Progress], str | bytes]) -> None:
    """Ask where to, suggesting the work's name with `ending`, then `make` and write the file on a worker."""
    name = window.store.work.name if window.store.work else "splitlens"
    if path := ask_to_save(window, title, name + ending, kinds):

        def write(progress: Progress) -> None:
            content = make(progress)
            progress.check()
            write_file(path, content)

        saved = f"Saved {path}"
        window.jobs.run(path, write, lambda _: window.store.reported.emit(saved), f"Writing {path.name}")
