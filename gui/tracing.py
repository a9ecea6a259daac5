"""Lighting the path that one of the table's rows takes through the tree."""

from collections.abc import Callable

from splitlens.core.engine.routing import find_leaves
from splitlens.core.progress import Progress
from splitlens.gui.store import Store


def trace_row(store: Store, find: Callable[[], int | None]) -> None:
    """Trace the row that `find` gives, on a worker; or none."""
    if not (document := store.document):
        return

    def route(_: Progress) -> tuple[int | None, int | None]:
        if (row := find()) is None:
            return None, None
        values = [column[row : row + 1] for column in document.data.values]
        return int(find_leaves(document.tree.nodes, document.tree.routes, values, 1)[0]), row

    def light(found: tuple[int | None, int | None]) -> None:
        if store.document and (store.document.dataset, store.document.step) == (document.dataset, document.step):
            store.selection.set_trace(*found)

    store.jobs.run("trace", route, light)
