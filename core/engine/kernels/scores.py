"""Scoring a split from running sums. `core/criteria.py` has the same formulas written plainly."""

import math

from splitlens.core.engine.compiling import helper, inlined
from splitlens.core.engine.kernels.state import (
    CLASS_MASK,
    CLASS_SHIFT,
    ERROR,
    GAIN_RATIO,
    GINI,
    ROW_MASK,
    VARIANCE,
    Array,
    Scope,
    at,
)


@inlined
def cost(scope: Scope, first: Array, first_rows: int, taken: Array, taken_rows: int) -> float:
    """Size times impurity, of the rows summed in `first` plus that of the node's rows not in `taken`.

    For a split, the two are the same sums. Variance leaves out the sum of squares, which no split changes.
    """
    total, rest_rows = scope.total, scope.rows - taken_rows
    size, rest_size, term, rest_term = 0.0, 0.0, 0.0, 0.0
    if scope.criterion == GINI:
        for j in range(scope.width):
            count, rest = first[j] * scope.weights[j], (total[j] - taken[j]) * scope.weights[j]
            size, term = size + count, term + count * count
            rest_size, rest_term = rest_size + rest, rest_term + rest * rest
        return size + rest_size - term / (size + 1e-300) - rest_term / (rest_size + 1e-300)
    if scope.criterion == VARIANCE:
        term, rest_term = float(first[0]), float(total[0] - taken[0])
        return -term * term / (first_rows + 1e-300) - rest_term * rest_term / (rest_rows + 1e-300)
    if scope.criterion == ERROR or scope.weighted:
        return _rarer_cost(scope, first, taken)
    for j in range(scope.width):
        term += scope.xlog2x[at(first[j])] + scope.xlog2x[at(total[j] - taken[j])]
    return float(scope.xlog2x[at(first_rows)] + scope.xlog2x[at(rest_rows)] - term)


@helper
def _rarer_cost(scope: Scope, first: Array, taken: Array) -> float:
    """`cost` for misclassification error and for weighted entropy, kept out of the hot loops' code."""
    result = 0.0
    for side in range(2):
        size, term = 0.0, 0.0
        for j in range(scope.width):
            count, weight = scope.total[j] - taken[j] if side else first[j], scope.weights[j]
            size += count * weight
            if scope.criterion != ERROR:
                term += weight * scope.xlog2x[at(count)] + count * scope.weight_logs[j]
            elif count * weight > term:
                term = count * weight
        result += (size if scope.criterion == ERROR else size * math.log2(size + 1e-300)) - term
    return result


@inlined
def score_of(scope: Scope, gain: float, first_rows: int) -> float:
    """What a two-way split competes on."""
    if scope.criterion != GAIN_RATIO:
        return gain
    rows, xlog2x = scope.rows, scope.xlog2x
    return float(gain * rows / (xlog2x[at(rows)] - xlog2x[at(first_rows)] - xlog2x[at(rows - first_rows)]))


@helper
def tally(scope: Scope, keys: Array, start: int, stop: int, sums: Array) -> float:
    """Add the rows of `keys[start:stop]` to `sums`. Returns the sum of squares of a numeric target."""
    squares, total = 0.0, 0
    if scope.criterion == VARIANCE:
        for i in range(at(start), at(stop)):
            value = scope.centred[at(keys[i] & ROW_MASK)]
            total += value
            squares += float(value) * float(value)
        sums[0] += total
    elif scope.width == 2 and start < stop:
        # Counting matches, unlike counting into memory, runs in vector registers.
        label = (keys[at(start)] >> CLASS_SHIFT) & CLASS_MASK
        for i in range(at(start), at(stop)):
            total += (keys[i] & (CLASS_MASK << CLASS_SHIFT)) == label << CLASS_SHIFT
        slot = scope.slot[at(label)]
        sums[at(slot)] += total
        sums[at(1 - slot)] += stop - start - total
    else:
        for i in range(at(start), at(stop)):
            sums[at(scope.slot[at((keys[i] >> CLASS_SHIFT) & CLASS_MASK)])] += 1
    return squares
