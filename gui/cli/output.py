"""Where a command's results and notices go."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from splitlens.core.errors import SplitlensError
from splitlens.core.files import PathLike, write_file
from splitlens.core.progress import Progress


def spare_inputs(output: str | None, *inputs: PathLike) -> None:
    """Refuse an output that would replace one of the command's own inputs."""
    if output not in (None, "-") and Path(output or "").resolve() in (Path(each).resolve() for each in inputs):
        raise SplitlensError(f"That would overwrite {output} itself. Name another file.")


class _Shown(Progress):
    def __init__(self, label: str) -> None:
        super().__init__()
        self._label = label

    def report(self, fraction: float) -> None:
        if int(100 * fraction) > int(100 * self.fraction):
            print(f"\r{self._label} {fraction:.0%}", end="", file=sys.stderr, flush=True)
        super().report(fraction)


@contextmanager
def shown_progress(label: str) -> Iterator[Progress]:
    """A percentage on a terminal, rubbed out at the end. Ctrl+C cancels."""
    if not sys.stderr.isatty():
        yield Progress()
        return
    try:
        yield _Shown(label)
    finally:
        print("\r" + " " * len(f"{label} 100%"), end="\r", file=sys.stderr, flush=True)


def start_drawing() -> None:
    """Start Qt for a picture or a PDF, with no need of a display."""
    from PySide6.QtGui import QGuiApplication

    if not QGuiApplication.instance():
        # Elsewhere there is always a screen, and the offscreen platform would find no fonts.
        QGuiApplication(["splitlens", *["-platform", "offscreen"] * (sys.platform == "linux")])


def print_notices(notices: Iterable[str]) -> None:
    for notice in notices:
        print(notice, file=sys.stderr)


def deliver(content: str | bytes, path: str | None) -> None:
    """Write to `path`, or to standard output for no path or `-`. Text is always UTF-8."""
    if path is None or path == "-":
        sys.stdout.buffer.write(content.encode() if isinstance(content, str) else content)
    else:
        write_file(path, content)
