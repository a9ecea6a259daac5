"""The files opened lately."""

from pathlib import Path

from PySide6.QtCore import QSettings

_KEPT = 6


def recent_files() -> list[Path]:
    """The latest first, less those that are gone."""
    stored = QSettings().value("recent", [], list)
    paths = [Path(name) for name in stored] if isinstance(stored, list) else []
    return [path for path in paths if path.is_file()]


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_files()])
    QSettings().setValue("recent", [str(each) for each in paths][:_KEPT])
