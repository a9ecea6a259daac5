"""Finding the leaves of rows that the tree was not grown on."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from splitlens.core.engine.routing import find_leaves
from splitlens.core.errors import SplitlensNotice
from splitlens.core.formatting import count_text
from splitlens.core.problem import Feature
from splitlens.core.progress import Progress
from splitlens.core.reading import conform
from splitlens.core.table import Table
from splitlens.core.trees.tree import Tree

_NAMED = 5


def needed_features(tree: Tree) -> dict[int, Feature]:
    """The features that the tree splits on, by position. A table to score needs no others."""
    used = np.flatnonzero(np.bincount(tree.nodes["feature"] + 1)[1:])
    return {position: tree.problem.features[position] for position in used.tolist()}


def table_leaves(tree: Tree, table: Table, progress: Progress | None = None) -> tuple[NDArray[np.int32], list[str]]:
    """The leaf of each row of a table conformed to `needed_features`, and notices of unseen categories."""
    values: dict[int, NDArray[Any]] = {}
    notices = []
    for position, feature in needed_features(tree).items():
        column = table.column(feature.name)
        values[position] = column.values
        if unseen := column.categories[len(feature.categories) :]:
            rows = count_text(int(np.count_nonzero(column.values >= len(feature.categories))), "row")
            names = ", ".join(map(repr, unseen[:_NAMED])) + ", …" * (len(unseen) > _NAMED)
            notices.append(
                f"{feature.name} has unseen categories in {rows} ({names}); "
                "at a split on it, they go to the largest branch."
            )
    return find_leaves(tree.nodes, tree.routes, values, table.rows, progress), notices


def frame_leaves(tree: Tree, frame: pd.DataFrame) -> NDArray[np.int32]:
    features = list(needed_features(tree).values())
    if not features or not len(frame):
        return np.zeros(len(frame), np.int32)
    leaves, notices = table_leaves(tree, conform(frame, features))
    for notice in notices:
        warnings.warn(notice, SplitlensNotice, stacklevel=4)
    return leaves
