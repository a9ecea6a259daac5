"""Getting the kernels compiled, or loaded from the cache, before anyone waits for them."""

import threading

import numpy as np

from splitlens.core.document import Document
from splitlens.core.engine.routing import subtree_sums
from splitlens.core.pruning.path import pruning_path
from splitlens.core.settings import Settings
from splitlens.core.table import Column, Kind, Table

_running = threading.Event()


def compiling() -> bool:
    """Whether `warm_up` is under way on some thread."""
    return _running.is_set()


def warm_up() -> None:
    """Call every kernel once, on a tiny table."""
    _running.set()
    try:
        x, y = np.arange(4.0), np.array([0, 1, 0, 1], dtype=np.int32)
        table = Table("", (Column("x", Kind.NUMERIC, x), Column("y", Kind.CATEGORICAL, y, ("a", "b"))), "y")
        tree = Document.start(table, Settings()).at(2).grow_all().tree
        pruning_path(tree, tree.errors)
        subtree_sums(tree.nodes, tree.rows)
    finally:
        _running.clear()
