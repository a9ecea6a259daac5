"""The best threshold of one sorted column in one node."""

import math
from typing import Any

from splitlens.core.engine.helpers import helper, inlined
from splitlens.core.engine.kernels.pointers import Pointer, ahead
from splitlens.core.engine.kernels.scores import cost, score_of, tally
from splitlens.core.engine.kernels.shortcuts import block_bound, skip
from splitlens.core.engine.kernels.sorting import run_end
from splitlens.core.engine.kernels.state import (
    BLANK_RANK,
    GAIN_RATIO,
    MAX_BLOCKS,
    RANK_SHIFT,
    Scope,
    Scratch,
)
from splitlens.core.trees.nodes import SplitKind

_THRESHOLD, _MISSING = int(SplitKind.THRESHOLD), int(SplitKind.MISSING)
_WORTH_BOUNDING = 160
# With this many rows to a value, scoring every threshold costs less than passing over any.
_MANY_ALIKE = 16


@helper
def search_thresholds(scope: Scope, scratch: Scratch, found: Any, keys: Pointer, whole: float, floor: float) -> None:
    """Put the column's best split in `found`, unless its score is below `floor`.

    `whole` is the node's own cost.
    """
    blanks, first, prefixes, bounds, rows = scratch.blanks, scratch.first, scratch.prefixes, scratch.bounds, scope.rows
    present = rows
    while keys[present - 1] >> RANK_SHIFT == BLANK_RANK:
        present -= 1
    if present < rows:
        for j in range(scope.width):
            blanks[j] = 0
        tally(scope, keys, present, rows, blanks)
    every = scratch.curve_positions > 0 or ((keys[present - 1] - keys[0]) >> RANK_SHIFT) * _MANY_ALIKE < present
    bounded = present >= _WORTH_BOUNDING and not every
    length = (int(math.sqrt(present) * 1.5) + present // MAX_BLOCKS | 31) + 1 if bounded else present
    blocks = (present + length - 1) // length if bounded else 1

    for missing in range(0 if present < rows else 1, 2):
        # `extra` rows, the blanks or none, are in the first child at every threshold.
        extra = 0 if missing else rows - present
        lowest = scope.min_leaf - extra if scope.min_leaf > extra else 1
        highest = rows - extra - scope.min_leaf
        highest = highest if highest < present else present - 1
        for j in range(scope.width):
            prefixes[j] = 0 if missing else blanks[j]
        bounds[0] = math.inf
        for block in range(blocks if bounded else 0):
            start = block * length
            stop = start + length if block < blocks - 1 else present
            before, after = ahead(prefixes, block * scope.width), ahead(prefixes, (block + 1) * scope.width)
            for j in range(scope.width):
                after[j] = before[j]
            positive = tally(scope, keys, start, stop, after)
            bound = block_bound(scope, before, after, extra + start, extra + stop, positive) * (1 + 1e-9)
            bounds[block] = bound = _greatest_score(scope, bound, extra + start + 1, extra + stop - (stop == present))
            # Scoring the block's end raises the bar before any block is scanned row by row.
            if bound > floor and lowest <= stop <= highest and (keys[stop - 1] ^ keys[stop]) >> RANK_SHIFT:
                gain = whole - cost(scope, after, extra + stop, after, extra + stop)
                score = score_of(scope, gain, extra + stop)
                floor = score if score > floor else floor

        for block in range(blocks):
            if bounds[block] < floor - 2 * scope.tolerance:
                continue
            start = block * length
            low = start + 1 if start >= lowest else lowest
            high = start + length if start + length < highest else highest
            if low > high or not (keys[low - 1] ^ keys[high]) >> RANK_SHIFT:
                continue
            for j in range(scope.width):
                first[j] = prefixes[block * scope.width + j]
            if low > start + 1:
                tally(scope, keys, start, low - 1, first)
            side = missing if present < rows else -1
            floor = _scan(scope, scratch, found, keys, low, high, extra, side, whole, floor, every)

    if scope.min_leaf <= present <= rows - scope.min_leaf:
        gain = whole - cost(scope, blanks, rows - present, blanks, rows - present)
        score = score_of(scope, gain, present)
        if score > found.score + scope.tolerance:
            found.score, found.gain, found.tied = score, gain, 0
            found.kind, found.position, found.missing = _MISSING, present, 1
        elif score >= found.score - scope.tolerance:
            found.tied = 1


@inlined
def _greatest_score(scope: Scope, gain: float, fewest: int, most: int) -> float:
    """The most that `gain` can score with a first child of `fewest` to `most` rows."""
    if scope.criterion != GAIN_RATIO:
        return gain
    early, late = score_of(scope, gain, fewest), score_of(scope, gain, most)
    return early if early > late else late


@inlined
def _scan(
    scope: Scope,
    scratch: Scratch,
    found: Any,
    keys: Pointer,
    low: int,
    high: int,
    extra: int,
    missing: int,
    whole: float,
    floor: float,
    every: bool,
) -> float:
    """Score the hopeful thresholds, or `every` one, from position `low` to `high`. Returns the new floor.

    `scratch.first` sums the rows before `low - 1`.
    """
    first, position, least_information = scratch.first, low - 1, 1.0
    if scope.criterion == GAIN_RATIO:
        least_information = 1 / _greatest_score(scope, 1.0, extra + low, extra + high)
    while position < high:
        if every:
            start, position = position, run_end(keys, position, high)
            tally(scope, keys, start, position, first)
        else:
            bar = whole - (floor - 4 * scope.tolerance) * least_information
            position = skip(scope, keys, first, position, high, extra, bar, position < low)
        if not (keys[position - 1] ^ keys[position]) >> RANK_SHIFT:
            break
        gain = whole - cost(scope, first, extra + position, first, extra + position)
        score = score_of(scope, gain, extra + position)
        if scratch.curve_positions and score > scratch.curve[position]:
            scratch.curve[position] = score
        if score < floor - scope.tolerance:
            continue
        floor = score if score > floor else floor
        better = score > found.score + scope.tolerance
        if better or position != found.position:
            found.tied = not better
        if better or position < found.position:
            found.score, found.gain = score, gain
            found.kind, found.position, found.missing = _THRESHOLD, position, missing
    return floor
