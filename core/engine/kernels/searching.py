"""Counting one node's rows, and finding its best split over all columns."""

import math
from typing import Any

from splitlens.core.engine.helpers import helper
from splitlens.core.engine.kernels.categories import search_categories
from splitlens.core.engine.kernels.pointers import Pointer, ahead
from splitlens.core.engine.kernels.scores import cost
from splitlens.core.engine.kernels.state import (
    BLANK_RANK,
    BY_EACH_CATEGORY,
    BY_THRESHOLD,
    CLASS_MASK,
    CLASS_SHIFT,
    ENTROPY,
    GAIN_RATIO,
    RANK_SHIFT,
    ROW_MASK,
    VARIANCE,
    Scope,
    Scratch,
    Task,
)
from splitlens.core.engine.kernels.thresholds import search_thresholds
from splitlens.core.trees.nodes import SplitKind, Stop

_NONE, _THRESHOLD, _CATEGORIES, _MISSING = map(int, SplitKind)
_PURE, _IDENTICAL = int(Stop.PURE), int(Stop.IDENTICAL)
_MAX_DEPTH, _MIN_LEAF, _MIN_GAIN = int(Stop.MAX_DEPTH), int(Stop.MIN_LEAF), int(Stop.MIN_GAIN)
_EPSILON = 2.0**-52
_NEARLY_PURE = 0.88


@helper
def count_node(task: Task, node: Any, search: Any, counts: Pointer) -> None:
    """Fill in the node's class counts, or its mean and variance, and stop it if no search is called for."""
    keys = ahead(task.keys, search.source * task.rows + search.start)
    if task.criterion == VARIANCE:
        # Measuring from one of the values keeps a constant target's mean exact and its variance zero.
        origin, total, squares = task.y[keys[0] & ROW_MASK], 0.0, 0.0
        for i in range(node.rows):
            total += task.y[keys[i] & ROW_MASK] - origin
        for i in range(node.rows):
            offset = task.y[keys[i] & ROW_MASK] - origin
            squares += (offset - total / node.rows) * (offset - total / node.rows)
        node.mean, node.variance, pure = origin + total / node.rows, squares / node.rows, squares == 0
    else:
        for label in range(task.classes):
            counts[label] = 0
        for i in range(node.rows):
            counts[(keys[i] >> CLASS_SHIFT) & CLASS_MASK] += 1
        pure = counts[(keys[0] >> CLASS_SHIFT) & CLASS_MASK] == node.rows
    if pure:
        node.stop = _PURE
    elif node.depth >= task.max_depth:
        node.stop = _MAX_DEPTH
    elif node.rows < 2 * task.min_leaf:
        node.stop = _MIN_LEAF


@helper
def search_node(task: Task, scratch: Scratch, found: Any, node: Any, search: Any, counts: Pointer) -> None:
    """Record the node's best split over all columns, or why it has none. Its routes go at its `route_start`."""
    rows, start, total = node.rows, search.start, scratch.total
    width, size, unit, largest = 0, 0.0, 1.0, 0
    if task.criterion == VARIANCE:
        # The absolute deviations sum to at most rows * sigma, so this scale cannot overflow.
        scale = 2.0**60 / (rows * math.sqrt(node.variance))
        keys, total[0] = ahead(task.keys, search.source * task.rows + start), 0
        for i in range(rows):
            row = keys[i] & ROW_MASK
            scratch.centred[row] = int((task.y[row] - node.mean) * scale)
            total[0] += scratch.centred[row]
        width, size, unit = 1, float(rows), 1 / scale / scale
        tolerance = 1e-12 * 2.0**120 / rows
    else:
        for label in range(task.classes):
            if counts[label]:
                weight = task.weights[label]
                scratch.slot[label], scratch.labels[width], total[width] = width, label, counts[label]
                largest = counts[label] if counts[label] > largest else largest
                scratch.weights[width] = weight
                scratch.weight_logs[width] = weight * math.log2(weight) if task.weighted else 0.0
                width, size = width + 1, size + counts[label] * weight
        for j in range(width):
            scratch.shares[j] = total[j] * scratch.weights[j] / size
        tolerance = (width + 8) * _EPSILON * size
        if task.criterion == ENTROPY or task.criterion == GAIN_RATIO:
            tolerance *= 4 + math.log2(float(rows)) + (32 if task.weighted else 0)
        if task.criterion == GAIN_RATIO:
            tolerance *= rows / math.log2(float(rows))
    scope = Scope(
        task.criterion,
        task.weighted,
        width,
        rows,
        size,
        largest > _NEARLY_PURE * rows,
        62 // (task.classes or 1),
        task.min_leaf,
        tolerance,
        total,
        scratch.weights,
        scratch.weight_logs,
        scratch.shares,
        scratch.labels,
        task.xlog2x,
        scratch.slot,
        scratch.centred,
    )
    whole = cost(scope, total, rows, total, rows)
    everything = node.variance * rows / unit if task.criterion == VARIANCE else whole

    best, gain, varies = -math.inf, 0.0, False
    for column in range(task.columns):
        keys = ahead(task.keys, column * task.rows + start)
        if not (keys[0] ^ keys[rows - 1]) >> RANK_SHIFT:
            continue
        varies, method = True, task.methods[column]
        found.score, found.kind, found.tied, found.heuristic = -math.inf, _NONE, 0, 0
        if method == BY_THRESHOLD:
            search_thresholds(scope, scratch, found, keys, whole, best)
        else:
            search_categories(scope, scratch, found, keys, whole, method == BY_EACH_CATEGORY)
        if found.kind == _NONE:
            continue
        if found.score <= best + tolerance:
            if found.score >= best - tolerance and (node.rival < 0 or node.rival == node.feature):
                node.rival = column
                if gain >= everything - tolerance and task.criterion != GAIN_RATIO:
                    break  # nothing beats pure children, and the tie is known
            continue
        best, gain = found.score, found.gain
        node.feature, node.kind, node.heuristic = column, found.kind, found.heuristic != 0
        node.rival, node.child_count, node.route_count = column if found.tied else -1, 2, 0
        node.missing, search.position = found.missing, found.position
        if found.kind == _THRESHOLD:
            search.low_row = keys[found.position - 1] & ROW_MASK
            search.high_row = keys[found.position] & ROW_MASK
        elif found.kind == _CATEGORIES:
            _keep_groups(
                scratch, keys, node, search, ahead(task.item_child, start), found.items, method == BY_EACH_CATEGORY
            )

    if node.kind == _NONE:
        node.stop = _MIN_LEAF if varies else _IDENTICAL
    elif (gain + tolerance) * unit < task.min_gain * size:
        node.stop, node.kind, node.child_count, node.route_count = _MIN_GAIN, _NONE, 0, 0
        node.feature, node.rival, node.heuristic = -1, -1, False
    for position in range(scratch.curve_positions):
        scratch.curve[position] *= unit
    search.score, search.gain, search.tolerance = best * unit, gain * unit, tolerance * unit
    if search.gain < search.bottleneck:
        search.bottleneck = search.gain


@helper
def _keep_groups(
    scratch: Scratch, keys: Pointer, node: Any, search: Any, item_child: Pointer, items: int, multiway: bool
) -> None:
    """Record the grouping just found, with the first category in the first child."""
    routes, position, apart = ahead(scratch.routes, 2 * node.route_start), 0, 0
    node.missing = -1
    for item in range(items):
        child = scratch.item_best[item] ^ scratch.item_best[0]
        item_child[item] = child
        if keys[position] >> RANK_SHIFT == BLANK_RANK:
            node.missing, search.position = child, position
        else:
            routes[2 * item], routes[2 * item + 1] = keys[position] & ROW_MASK, child
            node.route_count += 1
            apart += child != 0
        position += scratch.item_rows[item]
    node.child_count = items if multiway else 2
    if apart == 0:
        node.kind, node.route_count = _MISSING, 0
