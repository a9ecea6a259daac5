"""The best grouping of one column's categories in one node. Blanks take part as one more item."""

import math
from typing import Any

from splitlens.core.engine.helpers import helper
from splitlens.core.engine.kernels.pointers import Pointer, ahead
from splitlens.core.engine.kernels.scores import cost, score_of, tally
from splitlens.core.engine.kernels.sorting import run_end, sort_by_value
from splitlens.core.engine.kernels.state import (
    BLANK_RANK,
    GAIN_RATIO,
    RANK_SHIFT,
    ROW_MASK,
    Scope,
    Scratch,
)
from splitlens.core.trees.nodes import SplitKind

#: Every grouping of up to this many categories is tried.
EXHAUSTIVE = 12
_CATEGORIES = int(SplitKind.CATEGORIES)
_ORDERINGS = 8
_CLIMBS = 8
_BY_SIZE = -1


@helper
def search_categories(scope: Scope, scratch: Scratch, found: Any, keys: Pointer, whole: float, multiway: bool) -> None:
    """Put the column's best split in `found`, and each item's child in `scratch.item_best`."""
    items, start = 0, 0
    while start < scope.rows:
        stop, sums = run_end(keys, start, scope.rows), ahead(scratch.item_sums, items * scope.width)
        for j in range(scope.width):
            sums[j] = 0
        tally(scope, keys, start, stop, sums)
        scratch.item_rows[items] = stop - start
        items, start = items + 1, stop
    found.items = items
    if multiway:
        _each_alone(scope, scratch, found, items, whole)
        return

    # With two classes or a numeric target, the best two groups are a cut of the items ordered by share or
    # mean (Breiman and others, 1984), unless the least leaf size forbids that cut.
    if scope.width <= 2 and _ordered(scope, scratch, found, items, whole, 0) <= found.score + scope.tolerance:
        return
    if items - (keys[scope.rows - 1] >> RANK_SHIFT == BLANK_RANK) <= EXHAUSTIVE:
        found.score = -math.inf
        _every_grouping(scope, scratch, found, items, whole)
        return
    for label in range(scope.width if scope.width > 2 else 0):
        larger = 0
        for j in range(scope.width):
            larger += scope.total[j] > scope.total[label] or (scope.total[j] == scope.total[label] and j < label)
        if larger < _ORDERINGS:
            _ordered(scope, scratch, found, items, whole, label)
    if found.kind != _CATEGORIES:
        _ordered(scope, scratch, found, items, whole, _BY_SIZE)
    if found.kind == _CATEGORIES:
        _climb(scope, scratch, found, items, whole)
    # Here one grouping may have been tried twice, which is no tie.
    found.heuristic, found.tied = 1, 0


@helper
def _each_alone(scope: Scope, scratch: Scratch, found: Any, items: int, whole: float) -> None:
    gain, information = whole, 0.0
    for item in range(items):
        rows = scratch.item_rows[item]
        if rows < scope.min_leaf:
            return
        gain -= cost(scope, ahead(scratch.item_sums, item * scope.width), rows, scope.total, scope.rows)
        if scope.criterion == GAIN_RATIO:
            information += scope.xlog2x[rows]
        scratch.item_best[item] = item
    found.kind, found.gain, found.score = _CATEGORIES, gain, gain
    if scope.criterion == GAIN_RATIO:
        found.score = gain * scope.rows / (scope.xlog2x[scope.rows] - information)


@helper
def _start_over(scope: Scope, scratch: Scratch, items: int) -> None:
    """Put every item on side 0. `scratch.first` sums side 1."""
    for item in range(items):
        scratch.item_side[item] = 0
    for j in range(scope.width):
        scratch.first[j] = 0


@helper
def _move(scope: Scope, scratch: Scratch, item: int, rows: int) -> int:
    """Send an item to the other side. Returns the rows now on side 1, given those that were."""
    sign = 1 - 2 * scratch.item_side[item]
    scratch.item_side[item] += sign
    for j in range(scope.width):
        scratch.first[j] += sign * scratch.item_sums[item * scope.width + j]
    return int(rows + sign * scratch.item_rows[item])


@helper
def _offer(scope: Scope, scratch: Scratch, found: Any, rows: int, whole: float) -> tuple[bool, float]:
    """Score the present sides, and record the score if it is the best allowed. Says whether it was."""
    if rows == 0 or rows == scope.rows:
        return False, -math.inf
    gain = whole - cost(scope, scratch.first, rows, scratch.first, rows)
    score = score_of(scope, gain, rows)
    if score < found.score - scope.tolerance or not scope.min_leaf <= rows <= scope.rows - scope.min_leaf:
        return False, score
    found.tied = score <= found.score + scope.tolerance
    if not found.tied:
        found.kind, found.gain, found.score = _CATEGORIES, gain, score
    return not found.tied, score


@helper
def _ordered(scope: Scope, scratch: Scratch, found: Any, items: int, whole: float, label: int) -> float:
    """Try each cut of the items ordered by one class's share, or by size. Returns the top score, allowed or not."""
    order = scratch.item_order
    for item in range(items):
        order[item] = item
        size = scratch.item_rows[item]
        scratch.item_share[item] = size if label == _BY_SIZE else scratch.item_sums[item * scope.width + label] / size
    sort_by_value(order, 0, items, scratch.item_share, ROW_MASK)
    _start_over(scope, scratch, items)
    rows, top, cut = 0, -math.inf, 0
    for place in range(items - 1):
        rows = _move(scope, scratch, order[place], rows)
        best, score = _offer(scope, scratch, found, rows, whole)
        top = score if score > top else top
        cut = place + 1 if best else cut
    for place in range(items if cut else 0):
        scratch.item_best[order[place]] = place < cut
    return top


@helper
def _every_grouping(scope: Scope, scratch: Scratch, found: Any, items: int, whole: float) -> None:
    _start_over(scope, scratch, items)
    rows = 0
    # In Gray-code order one item moves at a time: the one at the counter's lowest set bit.
    for counter in range(1, 1 << (items - 1)):
        item = 0
        while not (counter >> item) & 1:
            item += 1
        rows = _move(scope, scratch, item, rows)
        if _offer(scope, scratch, found, rows, whole)[0]:
            for item in range(items):
                scratch.item_best[item] = scratch.item_side[item]


@helper
def _climb(scope: Scope, scratch: Scratch, found: Any, items: int, whole: float) -> None:
    """From the best grouping so far, move single items across while that helps."""
    _start_over(scope, scratch, items)
    rows = 0
    for item in range(items):
        if scratch.item_best[item]:
            rows = _move(scope, scratch, item, rows)
    for _ in range(_CLIMBS):
        improved = False
        for item in range(items):
            rows = _move(scope, scratch, item, rows)
            if _offer(scope, scratch, found, rows, whole)[0]:
                scratch.item_best[item], improved = scratch.item_side[item], True
            else:
                rows = _move(scope, scratch, item, rows)
        if not improved:
            return
