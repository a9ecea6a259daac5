"""Growing nodes: count a node, search its columns, divide it, and go on with its children."""

import math
from typing import Any

from splitlens.core.engine.compiling import helper, kernel
from splitlens.core.engine.kernels.categories import search_categories
from splitlens.core.engine.kernels.scores import cost
from splitlens.core.engine.kernels.sorting import partition, scatter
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
    Array,
    Output,
    Scope,
    Scratch,
    Task,
    at,
    wide,
)
from splitlens.core.engine.kernels.thresholds import search_thresholds
from splitlens.core.trees.nodes import SplitKind, Stop

_NONE, _THRESHOLD, _CATEGORIES, _MISSING = map(int, SplitKind)
_OPEN, _PURE, _IDENTICAL = int(Stop.OPEN), int(Stop.PURE), int(Stop.IDENTICAL)
_MAX_DEPTH, _MIN_LEAF, _MIN_GAIN = int(Stop.MAX_DEPTH), int(Stop.MIN_LEAF), int(Stop.MIN_GAIN)
_EPSILON = 2.0**-52
_NEARLY_PURE = 0.88


@kernel
def grow_nodes(
    task: Task, scratch: Scratch, out: Output, seeds: int, searched: bool, budget: int, floor: float
) -> tuple[int, int]:
    """Grow depth first from the first `seeds` nodes of `out`, the last one first, appending to `out`.

    Ends after dividing `budget` rows or when `out` is full, and divides no node whose bottleneck is
    below `floor`. Every node it leaves has been searched. Returns the numbers of nodes and routes.
    """
    fresh, size, routes, waiting, parent = 0, seeds, 0, 0, -1
    while True:
        if not searched:
            unfinished = False
            for index in range(fresh, size):
                _count(task, out.nodes[index], out.searches[index], out.counts[index])
                unfinished |= out.nodes[index].stop == _OPEN
            for column in range(len(task.keys) if unfinished and parent >= 0 else 0):
                if column != out.nodes[parent].feature:
                    _share_out(task, scratch, out, parent, column)
        for index in range(fresh, size):
            node, search = out.nodes[index], out.searches[index]
            if not searched and node.stop == _OPEN:
                routes += _search(task, scratch, node, search, out.counts[index], out.routes, routes)
            if node.kind != _NONE and search.bottleneck >= floor:
                out.stack[waiting] = index
                waiting += 1
        if waiting == 0 or budget <= 0:
            return size, routes
        waiting -= 1
        parent = wide(out.stack[waiting])
        node = out.nodes[parent]
        if size + node.child_count > len(out.nodes) or routes + node.rows > len(out.routes):
            return size, routes
        _divide(task, scratch, out, parent, size)
        fresh, size, searched = size, size + node.child_count, False
        budget -= node.rows + 16


@helper
def _count(task: Task, node: Any, search: Any, counts: Array) -> None:
    """Fill in the node's class counts, or its mean and variance, and stop it if no search is called for."""
    keys = task.keys[search.source, search.start : search.start + node.rows]
    if task.criterion == VARIANCE:
        # Measuring from one of the values keeps a constant target's mean exact and its variance zero.
        origin, total, squares = task.y[keys[0] & ROW_MASK], 0.0, 0.0
        for i in range(len(keys)):
            total += task.y[at(keys[i] & ROW_MASK)] - origin
        for i in range(len(keys)):
            offset = task.y[at(keys[i] & ROW_MASK)] - origin
            squares += (offset - total / node.rows) * (offset - total / node.rows)
        node.mean, node.variance, pure = origin + total / node.rows, squares / node.rows, squares == 0
    else:
        for label in range(len(counts)):
            counts[label] = 0
        for i in range(len(keys)):
            counts[at((keys[i] >> CLASS_SHIFT) & CLASS_MASK)] += 1
        pure = counts[(keys[0] >> CLASS_SHIFT) & CLASS_MASK] == node.rows
    if pure:
        node.stop = _PURE
    elif node.depth >= task.max_depth:
        node.stop = _MAX_DEPTH
    elif node.rows < 2 * task.min_leaf:
        node.stop = _MIN_LEAF


@helper
def _search(
    task: Task, scratch: Scratch, node: Any, search: Any, counts: Array, routes: Array, route_start: int
) -> int:
    """Record the node's best split over all columns, or why it has none. Returns the routes it added."""
    rows, start, total = wide(node.rows), wide(search.start), scratch.sums[0]
    width, size, unit, largest = 0, 0.0, 1.0, 0
    if task.criterion == VARIANCE:
        # The absolute deviations sum to at most rows * sigma, so this scale cannot overflow.
        scale = 2.0**60 / (rows * math.sqrt(node.variance))
        keys, total[0] = task.keys[search.source, start : start + rows], 0
        for i in range(rows):
            row = at(keys[i] & ROW_MASK)
            scratch.centred[row] = wide((task.y[row] - node.mean) * scale)
            total[0] += scratch.centred[row]
        width, size, unit = 1, float(rows), 1 / scale / scale
        tolerance = 1e-12 * 2.0**120 / rows
    else:
        for label in range(len(counts)):
            if counts[label]:
                weight = task.weights[label]
                scratch.slot[label], scratch.sums[3, width], total[width] = width, label, counts[label]
                largest = counts[label] if counts[label] > largest else largest
                scratch.weights[0, width] = weight
                scratch.weights[1, width] = weight * math.log2(weight) if task.weighted else 0.0
                width, size = width + 1, size + counts[label] * weight
        for j in range(width):
            scratch.weights[2, j] = total[j] * scratch.weights[0, j] / size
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
        62 // (len(counts) or 1),
        task.min_leaf,
        tolerance,
        total,
        scratch.weights[0],
        scratch.weights[1],
        scratch.weights[2],
        scratch.sums[3],
        task.xlog2x,
        scratch.slot,
        scratch.centred,
    )
    whole = cost(scope, total, rows, total, rows)
    everything = node.variance * rows / unit if task.criterion == VARIANCE else whole

    found, best, gain, varies = scratch.found[0], -math.inf, 0.0, False
    for column in range(len(task.keys)):
        keys = task.keys[column, start : start + rows]
        if not (keys[0] ^ keys[rows - 1]) >> RANK_SHIFT:
            continue
        varies, method = True, task.methods[column]
        found.score, found.kind, found.tied, found.heuristic = -math.inf, _NONE, 0, 0
        if method == BY_THRESHOLD:
            search_thresholds(scope, scratch, keys, whole, best)
        else:
            search_categories(scope, scratch, keys, whole, method == BY_EACH_CATEGORY)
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
            node.route_start = route_start
            _keep_groups(scratch, keys, node, search, task.item_child, routes, method == BY_EACH_CATEGORY)

    if node.kind == _NONE:
        node.stop = _MIN_LEAF if varies else _IDENTICAL
    elif (gain + tolerance) * unit < task.min_gain * size:
        node.stop, node.kind, node.child_count, node.route_count = _MIN_GAIN, _NONE, 0, 0
        node.feature, node.rival, node.heuristic = -1, -1, False
    for position in range(len(scratch.curve)):
        scratch.curve[position] *= unit
    search.score, search.gain, search.tolerance = best * unit, gain * unit, tolerance * unit
    if search.gain < search.bottleneck:
        search.bottleneck = search.gain
    return wide(node.route_count)


@helper
def _keep_groups(
    scratch: Scratch, keys: Array, node: Any, search: Any, item_child: Array, routes: Array, multiway: bool
) -> None:
    """Record the grouping just found, with the first category in the first child."""
    items, position, apart = scratch.found[0].items, 0, 0
    node.missing = -1
    for item in range(items):
        child = scratch.item_best[item] ^ scratch.item_best[0]
        item_child[search.start + item] = child
        if keys[position] >> RANK_SHIFT == BLANK_RANK:
            node.missing, search.position = child, position
        else:
            routes[node.route_start + item, 0] = keys[position] & ROW_MASK
            routes[node.route_start + item, 1] = child
            node.route_count += 1
            apart += child != 0
        position += scratch.item_rows[item]
    node.child_count = items if multiway else 2
    if apart == 0:
        node.kind, node.route_count = _MISSING, 0


@helper
def _divide(task: Task, scratch: Scratch, out: Output, parent: int, first: int) -> None:
    """Give a searched node its children, from `out.nodes[first]` on, and share out the split column."""
    node, search = out.nodes[parent], out.searches[parent]
    keys, sizes = task.keys[node.feature, search.start : search.start + node.rows], scratch.cursors
    for branch in range(node.child_count):
        sizes[branch] = 0
    start, item, node.blanks = 0, 0, 0
    while start < node.rows:
        stop = start + 1
        if node.kind == _CATEGORIES:
            while stop < node.rows and not (keys[at(stop)] ^ keys[at(start)]) >> RANK_SHIFT:
                stop += 1
            branch = wide(task.item_child[search.start + item])
        elif start == 0:
            stop, branch = wide(search.position), 0
        elif keys[start] >> RANK_SHIFT == BLANK_RANK:
            stop, branch = wide(node.rows), wide(node.missing)
        else:
            stop, branch = wide(node.rows), 1
            while keys[stop - 1] >> RANK_SHIFT == BLANK_RANK:
                stop -= 1
        for i in range(at(start), at(stop)):
            row = keys[i] & ROW_MASK
            if node.child_count == 2:
                # One bit a row stays in the processor's cache while every column looks it up.
                scratch.side[at(row >> 6)] = scratch.side[at(row >> 6)] & ~(1 << (row & 63)) | branch << (row & 63)
            else:
                scratch.child_of[at(row)] = branch
        sizes[branch] += stop - start
        if keys[start] >> RANK_SHIFT == BLANK_RANK:
            node.blanks = stop - start
        start, item = stop, item + 1

    start, node.unseen, node.first_child, search.divided = wide(search.start), 0, first, 1
    for branch in range(node.child_count):
        child, child_search = out.nodes[first + branch], out.searches[first + branch]
        child.parent, child.depth, child.rows = parent, node.depth + 1, sizes[branch]
        child.kind, child.stop, child.child_count, child.first_child, child.route_count = (
            _NONE,
            _OPEN,
            0,
            0,
            0,
        )
        child.feature, child.rival, child.heuristic = -1, -1, False
        child_search.start, child_search.source = start, node.feature
        child_search.bottleneck, child_search.divided = search.bottleneck, 0
        start += sizes[branch]
        if sizes[branch] > sizes[node.unseen]:
            node.unseen = branch
    if node.missing < 0:
        node.missing = node.unseen
    # A threshold with no blanks before it has left its own column in order.
    if node.kind == _CATEGORIES or out.nodes[first].rows != search.position:
        _share_out(task, scratch, out, parent, wide(node.feature))


@helper
def _share_out(task: Task, scratch: Scratch, out: Output, parent: int, column: int) -> None:
    """Rearrange one column's keys so that each child's are together and still sorted."""
    node, start = out.nodes[parent], out.searches[parent].start
    keys = task.keys[column, start : start + node.rows]
    if not (keys[0] ^ keys[node.rows - 1]) >> RANK_SHIFT:
        return  # constant here, so constant in every node below, whichever rows its keys name
    if node.child_count == 2:
        partition(keys, scratch.side, scratch.spill)
        return
    for branch in range(node.child_count):
        scratch.cursors[branch] = out.searches[node.first_child + branch].start - start
    scatter(keys, scratch.child_of, scratch.cursors, scratch.spill)
