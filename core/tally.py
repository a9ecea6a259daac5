"""How rows that a tree was not grown on fall into its nodes, and how well each node predicts them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splitlens.core.criteria import Floats
from splitlens.core.engine.routing import subtree_sums
from splitlens.core.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class Tally:
    """Each array has an entry for each node. Ids hold at every step, so one tally serves a whole plan."""

    rows: NDArray[np.int64]
    #: No columns for regression.
    counts: NDArray[np.int64]
    #: The rows that the node gets wrong as a leaf, or their squared error. `Tree.by_step` sums it by step.
    errors: Floats


def tally_rows(tree: Tree, leaves: NDArray[Any], y: NDArray[Any]) -> Tally:
    """Tally rows that end in `leaves` and have the targets `y`, as `Dataset.y` holds them."""
    size, classes = len(tree), len(tree.problem.classes)
    if classes:
        own = np.bincount(leaves.astype(np.int64) * classes + y, minlength=size * classes)
        counts = subtree_sums(tree.nodes, own.reshape(size, classes)).astype(np.int64)
        rows = counts.sum(axis=1)
        return Tally(rows, counts, (rows - counts[np.arange(size), tree.prediction]).astype(np.float64))
    # Measured from the root's mean, so that a large offset in the target does not swamp the squares.
    offsets, shifts = y - tree.prediction[0], tree.prediction - tree.prediction[0]
    powers = np.column_stack([np.bincount(leaves, offsets**power, size) for power in range(3)])
    rows, total, squares = subtree_sums(tree.nodes, powers).T
    errors = np.maximum(squares - 2 * shifts * total + rows * shifts**2, 0)
    return Tally(rows.astype(np.int64), np.empty((size, 0), np.int64), errors)
