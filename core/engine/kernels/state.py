"""What the kernels pass around: keys, records and buffers."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from splitlens.core.engine.kernels.pointers import Pointer

Array = NDArray[Any]

# A key is one row of one column: the rank of its value, then its class, then its row number.
# Sorted keys give a scan all it needs, in memory order. Blanks rank last.
CLASS_SHIFT = 26
RANK_SHIFT = 36
ROW_MASK = (1 << CLASS_SHIFT) - 1
CLASS_MASK = (1 << (RANK_SHIFT - CLASS_SHIFT)) - 1
BLANK_RANK = (1 << 27) - 1

GINI, ENTROPY, GAIN_RATIO, ERROR, VARIANCE = range(5)
BY_THRESHOLD, BY_TWO_GROUPS, BY_EACH_CATEGORY = range(3)

# A long column is bounded in at most this many blocks.
MAX_BLOCKS = 256

#: A node's place in the keys and its best split. Gains are totals: size times impurity.
SEARCH = np.dtype(
    [
        ("score", "f8"),  # what splits compete on: the gain, or the gain ratio
        ("gain", "f8"),
        ("tolerance", "f8"),  # scores this close are equal but for rounding
        ("bottleneck", "f8"),  # the least gain from the top down to here; it decides when a step gets here
        ("start", "i4"),
        ("source", "i4"),  # a column whose keys surely hold this node's rows
        ("position", "i4"),  # how many values lie at or below the threshold
        ("low_row", "i4"),  # the rows that hold the threshold's neighbours
        ("high_row", "i4"),
        ("divided", "i4"),
    ]
)
#: The best split found in one column.
FOUND = np.dtype(
    [
        ("score", "f8"),
        ("gain", "f8"),
        ("kind", "i8"),
        ("position", "i8"),
        ("missing", "i8"),
        ("items", "i8"),
        ("tied", "i8"),
        ("heuristic", "i8"),
    ]
)


class Task(NamedTuple):
    """What all threads share. Here and in `Scratch`, Python gives arrays and helpers get pointers."""

    keys: Pointer  # `rows` keys for each of the `columns`; a node is the same stretch of every column
    methods: Pointer
    y: Pointer  # a numeric target
    weights: Pointer
    xlog2x: Pointer  # n log2 n for every count
    item_child: Pointer  # from a node's start: the child of each of its categories
    counts: Pointer  # a count of each of the `classes` for every node
    columns: int
    rows: int
    classes: int
    criterion: int
    weighted: bool
    min_leaf: int
    max_depth: int
    min_gain: float


class Scratch(NamedTuple):
    """One thread's working memory.

    *Sums* are a count for each class present in the node, or the target's total. An *item* is a category present
    in the node, or its blanks.
    """

    stack: Pointer  # the nodes that wait to be divided
    routes: Pointer  # pairs of (a row of the category, child)
    spill: Pointer
    side: Pointer
    child_of: Pointer
    sizes: Pointer
    cursors: Pointer
    centred: Pointer  # row -> the target less the node's mean, in fixed point, so that sums are exact
    slot: Pointer  # class -> position in the sums
    labels: Pointer  # and back
    weights: Pointer  # by position in the sums, like the next two
    weight_logs: Pointer
    shares: Pointer
    total: Pointer  # the node's sums
    blanks: Pointer  # those of its blanks
    first: Pointer  # those of one child
    prefixes: Pointer  # those before each block
    bounds: Pointer
    item_sums: Pointer
    item_rows: Pointer
    item_share: Pointer
    item_order: Pointer
    item_side: Pointer
    item_best: Pointer
    curve: Pointer  # receives the score at every position, if there are any `curve_positions`
    curve_positions: int


class Scope(NamedTuple):
    """The node being searched, with the parts of `Task` and `Scratch` that scoring needs."""

    criterion: int
    weighted: bool
    width: int  # of the sums
    rows: int
    size: float  # the rows, by weight
    nearly_pure: bool
    counter_bits: int  # how wide each class's counter is if all share one integer
    min_leaf: int
    tolerance: float
    total: Pointer
    weights: Pointer
    weight_logs: Pointer
    shares: Pointer
    labels: Pointer
    xlog2x: Pointer
    slot: Pointer
    centred: Pointer
