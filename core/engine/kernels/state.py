"""What the kernels pass around: keys, records and buffers."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# Casts, inside kernels. An unsigned index spares numba's test for a negative one. Widening a 32-bit field
# keeps a helper that is given it from being compiled a second time.
at: Any = np.uint64
wide = cast(Callable[[Any], int], np.int64)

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
    """What all threads share."""

    keys: Array  # a row for each column; a node is the same stretch of every row
    methods: Array
    y: Array  # a numeric target
    weights: Array
    xlog2x: Array  # n log2 n for every count
    item_child: Array  # from a node's start: the child of each of its categories
    criterion: int
    weighted: bool
    min_leaf: int
    max_depth: int
    min_gain: float


class Scratch(NamedTuple):
    """One thread's working memory. An item is a category present in a node, or its blanks."""

    spill: Array
    side: Array
    child_of: Array
    cursors: Array
    centred: Array
    slot: Array
    sums: Array
    weights: Array
    prefixes: Array
    bounds: Array
    item_sums: Array
    item_rows: Array
    item_share: Array
    item_order: Array
    item_side: Array
    item_best: Array
    found: Array
    curve: Array  # if not empty, receives the score at every position


class Output(NamedTuple):
    nodes: Array
    searches: Array
    counts: Array
    routes: Array  # (a row of the category, child)
    stack: Array


class Scope(NamedTuple):
    """The node being searched. Its sums are a count for each class present, or the target's total."""

    criterion: int
    weighted: bool
    width: int
    rows: int
    size: float  # the rows, by weight
    nearly_pure: bool
    counter_bits: int  # how wide each class's counter is if all share one integer
    min_leaf: int
    tolerance: float
    total: Array
    weights: Array
    weight_logs: Array
    shares: Array
    labels: Array  # position in the sums -> class
    xlog2x: Array
    slot: Array  # class -> position in the sums
    centred: Array  # row -> the target less the node's mean, in fixed point, so that sums are exact
