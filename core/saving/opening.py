"""Opening a file, whichever of the kinds that the window takes it is."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Literal

from splitlens.core.document import Document
from splitlens.core.errors import SplitlensError
from splitlens.core.progress import Progress
from splitlens.core.reading import ReadOptions, open_table
from splitlens.core.saving.project import SUFFIX, Project, load_project
from splitlens.core.saving.project_archive import starts_archive
from splitlens.core.settings import Settings
from splitlens.core.trees.json_reader import load_tree

FileKind = Literal["project", "tree", "table"]

_JSON_OBJECT = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"[^"]*"\s*:')


def file_kind(path: Path) -> FileKind:
    """By its first bytes. Where they say nothing, the suffix picks the reader that will best say what is wrong."""
    head = b""
    # A pipe can be read only once.
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as stream:
                head = stream.read(4096)
    if starts_archive(head):
        return "project"
    if _JSON_OBJECT.match(head) or path.suffix.lower() == ".json":
        return "tree"
    return "project" if path.suffix.lower() == SUFFIX else "table"


def open_work(path: Path, settings: Settings, options: ReadOptions, progress: Progress) -> Project:
    """A project or a tree as it was saved, or a table at its root."""
    if file_kind(path) == "table":
        return Project(path.stem, Document.start(open_table(path, options, progress), settings))
    return open_saved(path, progress)


def open_saved(path: Path, progress: Progress | None = None) -> Project:
    """A project, or a tree without its table."""
    kind = file_kind(path)
    if kind == "table" and path.is_file():
        raise SplitlensError(f"{path.name} is not a saved tree or project. `splitlens grow -o` makes one from a table.")
    if kind == "project":
        return load_project(path, progress)
    return Project(path.stem, Document.of_tree(load_tree(path)))
