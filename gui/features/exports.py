"""The Export menu's formats."""

from functools import partial

from splitlens.core.exports import FORMATS
from splitlens.core.progress import Progress
from splitlens.gui.commands import Command
from splitlens.gui.opening import export_file
from splitlens.gui.saved import as_project
from splitlens.gui.window import Window


def install(window: Window) -> None:
    for position, (name, format) in enumerate(FORMATS.items()):
        order = (300 if position < 4 else 400) + 10 * (position + 1)
        run = partial(_export, window, name)
        window.commands.add(
            Command(f"export.{name}", f"{format.title}…", run, "File/Export", order, "", lambda: window.store.document)
        )


def _export(window: Window, name: str) -> None:
    if not window.store.work:
        return
    format, project = FORMATS[name], as_project(window.store.work)

    def make(progress: Progress) -> str | bytes:
        from splitlens.gui.exporting import export

        return export(project, name, progress)

    kinds = f"{format.kind} (*.{format.ending.rpartition('.')[2]})"
    export_file(window, f"Export: {format.title}", format.ending, kinds, make)
