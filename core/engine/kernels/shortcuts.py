"""Passing over thresholds that cannot be the best. Nothing here changes which one is."""

import math

from splitlens.core.engine.helpers import helper, inlined
from splitlens.core.engine.kernels.pointers import Pointer
from splitlens.core.engine.kernels.state import (
    CLASS_MASK,
    CLASS_SHIFT,
    ERROR,
    GINI,
    RANK_SHIFT,
    ROW_MASK,
    VARIANCE,
    Scope,
)


@inlined
def block_bound(scope: Scope, before: Pointer, after: Pointer, start: int, stop: int, positive: int) -> float:
    """A gain that no threshold can beat whose first child has from `start` to `stop` rows.

    `before` and `after` are the sums at those two ends. A gain grows with the first child's surplus of each
    class over its fair share. Inside the block, the surplus is greatest if the class's rows all come first,
    and least if they all come last.
    """
    if scope.criterion == VARIANCE:
        high, low = float(before[0] + positive), float(positive - after[0])
        surplus = (high if high > low else low) + abs(float(scope.total[0]))
        return surplus * surplus * _spread(float(start), float(stop), float(scope.rows))
    if scope.criterion == ERROR:
        return math.inf
    early, late, bound = float(start), float(stop), 0.0
    if scope.weighted:
        early, late = 0.0, 0.0
        for j in range(scope.width):
            early, late = early + before[j] * scope.weights[j], late + after[j] * scope.weights[j]
    for j in range(scope.width):
        share, count, added = scope.shares[j], before[j] * scope.weights[j], (after[j] - before[j]) * scope.weights[j]
        high, low = count + added - share * (early + added), share * (late - added) - count
        surplus = high if high > low else low
        if scope.criterion == GINI:
            bound += surplus * surplus
        else:
            # For each child, c ln(c / fair) - (c - fair) is at most surplus² / max(2 fair - surplus, fair).
            first, second = share * early, share * (scope.size - late)
            first += first - surplus if first > surplus else 0.0
            second += second - surplus if second > surplus else 0.0
            bound += surplus * surplus * (first + second + 1e-100) / (abs(first * second) + 1e-200)
    return bound * (_spread(early, late, scope.size) if scope.criterion == GINI else 1 / math.log(2.0))


@inlined
def _spread(early: float, late: float, size: float) -> float:
    """The most that 1 / first + 1 / second can be, for a first child of a size from `early` to `late`."""
    one, other = early * (size - early), late * (size - late)
    return size / (abs(one if one < other else other) + 1e-100)


@helper
def skip(
    scope: Scope, keys: Pointer, first: Pointer, position: int, high: int, extra: int, bar: float, fresh: bool
) -> int:
    """Move rows into `first` up to the next threshold whose `cost` may be `bar` or less, or up to `high`.

    The cost is followed in constant work a row, with a margin for rounding. It is concave, so along a run of
    rows of one class only the first and last thresholds can be best. `fresh` says that `position` is not a
    threshold that has been judged.
    """
    total, xlog2x, rows = scope.total, scope.xlog2x, scope.rows
    if scope.criterion == VARIANCE:
        running = first[0]
        while True:
            running, position = running + scope.centred[keys[position] & ROW_MASK], position + 1
            size, term, rest_term = float(extra + position), float(running), float(total[0] - running)
            hopeful = term * term * (rows - size) + rest_term * rest_term * size >= -bar * size * (rows - size)
            if position == high or hopeful & ((keys[position - 1] ^ keys[position]) >> RANK_SHIFT != 0):
                first[0] = running
                return position

    gini, size, term, rest_term, margin = scope.criterion == GINI, 0.0, 0.0, 0.0, 0.0
    followed = gini or not (scope.weighted or scope.criterion == ERROR)
    for j in range(scope.width if followed else 0):
        if gini:
            count, rest = first[j] * scope.weights[j], (total[j] - first[j]) * scope.weights[j]
            size, term, rest_term = size + count, term + count * count, rest_term + rest * rest
        else:
            term += xlog2x[first[j]] + xlog2x[total[j] - first[j]]
    if followed and (scope.weighted or not gini):
        margin = 1e-10 * (scope.size * scope.size * scope.size if gini else xlog2x[rows])
    # Looking for a run's end costs a mispredicted branch, which pays only where runs are long.
    runs = bar < math.inf and (scope.nearly_pure or not followed)
    while True:
        key, stop = keys[position], position + 1
        if runs and not fresh:
            while stop < high and not (keys[stop] ^ key) & (CLASS_MASK << CLASS_SHIFT):
                stop += 1
            if (key ^ keys[stop]) >> RANK_SHIFT:
                while not (keys[stop - 1] ^ keys[stop]) >> RANK_SHIFT:
                    stop -= 1
        slot = scope.slot[(key >> CLASS_SHIFT) & CLASS_MASK]
        count, moved, position = first[slot], stop - position, stop
        rest, first[slot], hopeful = total[slot] - count, count + moved, True
        if gini:
            weight = scope.weights[slot]
            size += weight * moved
            term += weight * weight * (moved * (2 * count + moved))
            rest_term -= weight * weight * (moved * (2 * rest - moved))
            rest_size = scope.size - size
            hopeful = term * rest_size + rest_term * size + margin >= (scope.size - bar) * size * rest_size
        elif followed:
            term += xlog2x[count + moved] - xlog2x[count] + xlog2x[rest - moved] - xlog2x[rest]
            hopeful = xlog2x[extra + position] + xlog2x[rows - extra - position] - term <= bar + margin
        fresh = (keys[position - 1] ^ keys[position]) >> RANK_SHIFT == 0
        if position == high or hopeful & (not fresh):
            return position
