"""Giving a searched node its children, and keeping every column sorted within each of them."""

from typing import Any

from splitlens.core.engine.compiling import kernel
from splitlens.core.engine.helpers import helper, inlined
from splitlens.core.engine.kernels.pointers import Pointer, ahead, bare
from splitlens.core.engine.kernels.sorting import run_end
from splitlens.core.engine.kernels.state import BLANK_RANK, RANK_SHIFT, ROW_MASK, Array, Scratch, Task
from splitlens.core.trees.nodes import SplitKind

_CATEGORIES = int(SplitKind.CATEGORIES)
# Where one child has this many times the other's rows, the processor guesses a row's side well.
_LOPSIDED = 30


@helper
def assign_rows(task: Task, scratch: Scratch, node: Any, search: Any) -> None:
    """Note each row's child in `scratch`, and each child's rows in `scratch.sizes`."""
    keys, sizes, rows = ahead(task.keys, node.feature * task.rows + search.start), scratch.sizes, node.rows
    for branch in range(node.child_count):
        sizes[branch] = 0
    start, item, node.blanks = 0, 0, 0
    while start < rows:
        if node.kind == _CATEGORIES:
            stop, branch = run_end(keys, start, rows), task.item_child[search.start + item]
        elif start == 0:
            stop, branch = search.position, 0
        elif keys[start] >> RANK_SHIFT == BLANK_RANK:
            stop, branch = rows, node.missing
        else:
            stop, branch = rows, 1
            while keys[stop - 1] >> RANK_SHIFT == BLANK_RANK:
                stop -= 1
        for i in range(start, stop):
            row = keys[i] & ROW_MASK
            if node.child_count == 2:
                # One bit a row stays in the processor's cache while every column looks it up.
                scratch.side[row >> 6] = scratch.side[row >> 6] & ~(1 << (row & 63)) | branch << (row & 63)
            else:
                scratch.child_of[row] = branch
        sizes[branch] += stop - start
        if keys[start] >> RANK_SHIFT == BLANK_RANK:
            node.blanks = stop - start
        start, item = stop, item + 1
    node.unseen = 0
    for branch in range(node.child_count):
        if sizes[branch] > sizes[node.unseen]:
            node.unseen = branch
    if node.missing < 0:
        node.missing = node.unseen


@helper
def share_out(task: Task, scratch: Scratch, node: Any, search: Any, first: int, stop: int, spared: int) -> None:
    """Rearrange the columns from `first` to `stop`, but for one, so that each child's keys are together and sorted."""
    rows, sizes = node.rows, scratch.sizes
    for column in range(first, stop):
        keys = ahead(task.keys, column * task.rows + search.start)
        # A column that is constant here is constant in every node below, whichever rows its keys name.
        if column == spared or not (keys[0] ^ keys[rows - 1]) >> RANK_SHIFT:
            continue
        if node.child_count > 2:
            _scatter(keys, rows, scratch.child_of, sizes, node.child_count, scratch.cursors, scratch.spill)
        elif sizes[0] > _LOPSIDED * sizes[1]:
            _peel(keys, rows, scratch.side, 1, scratch.spill)
        elif sizes[1] > _LOPSIDED * sizes[0]:
            _peel(keys, rows, scratch.side, 0, scratch.spill)
        else:
            _partition(keys, rows, scratch.side, scratch.spill)


@inlined
def _side_of(key: int, side: Pointer) -> int:
    return int((side[(key & ROW_MASK) >> 6] >> (key & 63)) & 1)


@inlined
def _partition(keys: Pointer, rows: int, side: Pointer, spill: Pointer) -> None:
    """Move the keys of side 0 before those of side 1, keeping their order."""
    first, second = 0, 0
    for i in range(rows):
        # Writing to both places and advancing one has no branch to mispredict.
        keys[first] = spill[second] = key = keys[i]
        goes_second = _side_of(key, side)
        first, second = first + 1 - goes_second, second + goes_second
    for i in range(second):
        keys[first + i] = spill[i]


@inlined
def _peel(keys: Pointer, rows: int, side: Pointer, rare: int, spill: Pointer) -> None:
    """`_partition` where few keys are on the `rare` side: the others close ranks towards their own end."""
    place, step, taken = 0 if rare else rows - 1, 2 * rare - 1, 0
    source = place
    for _ in range(rows):
        key = keys[source]
        source += step
        if _side_of(key, side) == rare:
            spill[taken] = key
            taken += 1
        else:
            keys[place] = key
            place += step
    for i in range(taken):
        keys[place + i * step] = spill[i]


@helper
def _scatter(
    keys: Pointer, rows: int, group_of: Pointer, sizes: Pointer, groups: int, cursors: Pointer, spill: Pointer
) -> None:
    """`_partition` for any number of groups."""
    start = 0
    for group in range(groups):
        cursors[group], start = start, start + sizes[group]
    for i in range(rows):
        group = group_of[keys[i] & ROW_MASK]
        spill[cursors[group]] = keys[i]
        cursors[group] += 1
    for i in range(rows):
        keys[i] = spill[i]


@kernel
def group_keys(keys: Array, group_of: Array, sizes: Array, cursors: Array, spill: Array) -> None:
    """Put one column's keys together by the group of each row, keeping their order within each."""
    _scatter(bare(keys), len(keys), bare(group_of), bare(sizes), len(sizes), bare(cursors), bare(spill))
