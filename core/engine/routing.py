"""Which leaf each row ends in."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splitlens.core.dataset import Rows
from splitlens.core.engine.compiling import frozen
from splitlens.core.engine.kernels.routing import route_rows, sum_upwards
from splitlens.core.progress import Progress
from splitlens.core.threads import side_by_side
from splitlens.core.trees.nodes import Nodes, Routes, SplitKind

Values = Sequence[NDArray[Any]] | Mapping[int, NDArray[Any]]

# All that a threshold split needs, small enough for a large tree to stay in the processor's cache.
_FORK = np.dtype([("threshold", "f8"), ("first_child", "i4"), ("feature", "i4")])
_BLOCK_ROWS = 8_192


def find_leaves(
    nodes: Nodes, routes: Routes, values: Values, rows: Rows | int, progress: Progress | None = None
) -> NDArray[np.int32]:
    """The leaf of each of `rows`, or of the first so many rows.

    `values` gives a `Column.values` for the position of each feature that the tree splits on.
    """
    count = rows if isinstance(rows, int) else len(rows)
    leaves = np.zeros(count, dtype=np.int32)
    if len(nodes) == 1:
        return leaves
    searched = np.bincount(nodes["feature"] + 1)[1:] > 0
    used = np.flatnonzero(searched).tolist()
    forks = np.empty(len(nodes), _FORK)
    forks["first_child"] = nodes["first_child"]
    forks["feature"] = (np.cumsum(searched) - 1)[nodes["feature"]]
    forks["threshold"] = nodes["threshold"]
    forks["threshold"][nodes["kind"] == SplitKind.CATEGORIES] = np.nan
    forks["threshold"][nodes["kind"] == SplitKind.MISSING] = np.inf
    routes = frozen(routes, np.int32)

    def route_block(start: int) -> None:
        own = leaves[start : start + _BLOCK_ROWS]
        stretch = slice(start, start + len(own))
        chosen = stretch if isinstance(rows, int) else rows[stretch]
        block = np.empty((len(used), len(own)))
        for line, feature in zip(block, used, strict=True):
            line[:] = values[feature][chosen]
            if values[feature].dtype.kind == "i":
                line[line < 0] = np.nan
        route_rows(forks, nodes, routes, block, np.empty(len(own), np.int32), own)

    side_by_side(route_block, range(0, count, _BLOCK_ROWS), count * len(used), progress)
    return leaves


def subtree_sums(nodes: Nodes, own: NDArray[Any]) -> NDArray[np.float64]:
    """For each node, the sum of `own` (a value or a row for each node) over it and all beneath it."""
    sums = np.array(own, dtype=np.float64, order="C")
    sum_upwards(frozen(nodes["parent"], np.int32), sums.reshape(len(nodes), -1))
    return sums
