"""Which leaf each row ends in."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splitlens.core.dataset import Rows
from splitlens.core.engine.compiling import frozen
from splitlens.core.engine.kernels.routing import LANES, route_rows, sum_upwards
from splitlens.core.progress import Progress
from splitlens.core.table import as_numbers
from splitlens.core.threads import side_by_side
from splitlens.core.trees.nodes import Nodes, Routes, SplitKind, used_features

Values = Sequence[NDArray[Any]] | Mapping[int, NDArray[Any]]

_BLOCK_ROWS, _BLOCK_CELLS = 12_800, 2_000_000


def find_leaves(
    nodes: Nodes,
    routes: Routes,
    values: Values,
    rows: Rows | int,
    progress: Progress | None = None,
    starts: NDArray[Any] | None = None,
) -> NDArray[np.int32]:
    """The leaf of each of `rows`, or of the first so many rows.

    `values` gives a `Column.values` for the position of each feature that the tree splits on.
    `starts` gives a split node for each row to begin at, in place of the root.
    """
    count = rows if isinstance(rows, int) else len(rows)
    leaves = np.zeros(count, np.int32) if starts is None else starts.astype(np.int32)
    if len(nodes) == 1:
        return leaves
    kinds, features, used = nodes["kind"], nodes["feature"].astype(np.int64), used_features(nodes)
    links = np.where(kinds == SplitKind.NONE, 0, features << 32 | nodes["first_child"])
    thresholds = np.where(kinds == SplitKind.THRESHOLD, nodes["threshold"], np.inf)
    thresholds[kinds == SplitKind.CATEGORIES] = np.nan
    routes = frozen(routes, np.int32)
    length = min(max(_BLOCK_CELLS // len(used), LANES), _BLOCK_ROWS)

    def route_block(start: int) -> None:
        own = leaves[start : start + length]
        stretch = slice(start, start + len(own))
        chosen = stretch if isinstance(rows, int) else rows[stretch]
        lines = [np.ascontiguousarray(as_numbers(values[feature][chosen]), np.float64) for feature in used]
        addresses = np.zeros(used[-1] + 1, np.intp)
        addresses[used] = [line.ctypes.data for line in lines]
        route_rows(thresholds, links, nodes, routes, addresses, np.empty(LANES, np.int64), own)

    side_by_side(route_block, range(0, count, length), count * len(used), progress)
    return leaves


def subtree_sums(nodes: Nodes, own: NDArray[Any]) -> NDArray[np.float64]:
    """For each node, the sum of `own` (a value or a row for each node) over it and all beneath it."""
    sums = np.array(own, dtype=np.float64, order="C")
    sum_upwards(frozen(nodes["parent"], np.int32), sums.reshape(len(nodes), -1))
    return sums
