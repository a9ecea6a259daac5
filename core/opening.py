"""Opening a file, whichever of the kinds that the window takes it is."""

from pathlib import Path

from splitlens.core.document import Document
from splitlens.core.progress import Progress
from splitlens.core.reading import ReadOptions, open_table
from splitlens.core.settings import Settings
from splitlens.core.trees.json_reader import load_tree


def open_document(path: Path, settings: Settings, options: ReadOptions, progress: Progress) -> Document:
    """A saved tree as it was saved, or a table at its root."""
    if path.suffix.lower() == ".json":
        return Document.of_tree(load_tree(path))
    return Document.start(open_table(path, options, progress), settings)
