"""Scoring a split from running sums. `core/criteria.py` has the same formulas written plainly."""

import math

from splitlens.core.engine.helpers import helper, inlined
from splitlens.core.engine.kernels.pointers import Pointer
from splitlens.core.engine.kernels.state import (
    CLASS_MASK,
    CLASS_SHIFT,
    ERROR,
    GAIN_RATIO,
    GINI,
    ROW_MASK,
    VARIANCE,
    Scope,
)

_FEWEST_COUNTER_BITS = 6


@helper
def cost(scope: Scope, first: Pointer, first_rows: int, taken: Pointer, taken_rows: int) -> float:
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
    for j in range(scope.width):
        weight, count, rest = scope.weights[j], first[j], total[j] - taken[j]
        size, rest_size = size + count * weight, rest_size + rest * weight
        if scope.criterion == ERROR:
            term = count * weight if count * weight > term else term
            rest_term = rest * weight if rest * weight > rest_term else rest_term
        else:
            term += weight * (scope.xlog2x[count] + scope.xlog2x[rest]) + (count + rest) * scope.weight_logs[j]
    if scope.criterion == ERROR:
        return size + rest_size - term - rest_term
    if scope.weighted:
        return size * math.log2(size + 1e-300) + rest_size * math.log2(rest_size + 1e-300) - term
    return float(scope.xlog2x[first_rows] + scope.xlog2x[rest_rows] - term)


@inlined
def score_of(scope: Scope, gain: float, first_rows: int) -> float:
    """What a two-way split competes on."""
    if scope.criterion != GAIN_RATIO:
        return gain
    rows, xlog2x = scope.rows, scope.xlog2x
    return float(gain * rows / (xlog2x[rows] - xlog2x[first_rows] - xlog2x[rows - first_rows]))


@helper
def tally(scope: Scope, keys: Pointer, start: int, stop: int, sums: Pointer) -> int:
    """Add the rows of `keys[start:stop]` to `sums`. For a numeric target, returns its positive values' sum."""
    total, positive, bits = 0, 0, scope.counter_bits
    if scope.criterion == VARIANCE:
        for i in range(start, stop):
            value = scope.centred[keys[i] & ROW_MASK]
            total, positive = total + value, positive + (value if value > 0 else 0)
        sums[0] += total
    elif bits >= _FEWEST_COUNTER_BITS:
        # A few classes' counters fit side by side in one integer, and then add up in vector registers.
        most = (1 << bits) - 1
        while start < stop:
            end, total = start + most if start + most < stop else stop, 0
            for i in range(start, end):
                total += 1 << (((keys[i] >> CLASS_SHIFT) & CLASS_MASK) * bits & 63)
            for j in range(scope.width):
                sums[j] += (total >> (scope.labels[j] * bits)) & most
            start = end
    else:
        for i in range(start, stop):
            sums[scope.slot[(keys[i] >> CLASS_SHIFT) & CLASS_MASK]] += 1
    return positive
