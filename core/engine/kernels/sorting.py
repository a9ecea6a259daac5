"""Turning a column into sorted keys, and keeping keys sorted as nodes divide."""

from splitlens.core.engine.compiling import helper, kernel
from splitlens.core.engine.kernels.state import BLANK_RANK, CLASS_SHIFT, RANK_SHIFT, ROW_MASK, Array, at

_MAGNITUDE = (1 << 63) - 1
_INFINITY = 0x7FF << 52


@kernel
def pack(bits: Array, keys: Array, row_mask: int) -> bool:
    """Make integers that sort as the floats with these `bits` do, the lowest bits replaced by the row.

    Says whether the replaced bits were all zero, in which case equal upper bits mean equal values.
    """
    lost = 0
    for row in range(len(bits)):
        magnitude = bits[row] & _MAGNITUDE
        ordered = -magnitude if bits[row] < 0 else magnitude
        ordered = _MAGNITUDE & ~row_mask if magnitude > _INFINITY else ordered
        lost |= ordered & row_mask
        keys[row] = (ordered & ~row_mask) | row
    return lost == 0


@kernel
def rank(keys: Array, values: Array, labels: Array, row_mask: int, exact: bool) -> None:
    """Turn sorted output of `pack` into keys, ordering the rare values that differ only in lost bits."""
    start, current, rows = 0, 0, len(keys)
    while start < rows:
        upper, stop = keys[at(start)] & ~row_mask, start + 1
        while stop < rows and keys[at(stop)] & ~row_mask == upper:
            stop += 1
        mixed = False
        if upper == _MAGNITUDE & ~row_mask:
            current = BLANK_RANK - 1
        elif stop > start + 1 and not exact:
            value = values[at(keys[at(start)] & row_mask)]
            for i in range(at(start + 1), at(stop)):
                mixed |= values[at(keys[i] & row_mask)] != value
            if mixed:
                sort_by_value(keys, start, stop, values, row_mask)
        current += 1
        for i in range(at(start), at(stop)):
            row = keys[i] & row_mask
            if mixed and i > at(start):
                current += values[at(row)] != values[at(keys[i - at(1)] & ROW_MASK)]
            keys[i] = (current << RANK_SHIFT) | (int(labels[at(row)]) << CLASS_SHIFT) | row
        start = stop


@helper
def sort_by_value(items: Array, start: int, stop: int, values: Array, mask: int) -> None:
    """Shell's sort of `items[start:stop]` by `values[item & mask]`. It needs no memory and compiles fast."""
    gap = 1
    while gap * 9 < (stop - start) * 4:
        gap = gap * 9 // 4 + 1
    while gap:
        for i in range(start + gap, stop):
            item, place = items[at(i)], i
            value = values[at(item & mask)]
            while place - gap >= start and values[at(items[at(place - gap)] & mask)] > value:
                items[at(place)] = items[at(place - gap)]
                place -= gap
            items[at(place)] = item
        gap = (gap * 4 + 4) // 9 if gap > 2 else gap - 1


@helper
def partition(keys: Array, side: Array, spill: Array) -> None:
    """Move the keys of side 0 before those of side 1, keeping their order."""
    first, second = at(0), at(0)
    for i in range(len(keys)):
        # Writing to both places and advancing one has no branch to mispredict.
        key = keys[i]
        goes_second = at(side[at(key & ROW_MASK)])
        keys[first] = key
        spill[second] = key
        first += at(1) - goes_second
        second += goes_second
    for i in range(second):
        keys[first + at(i)] = spill[i]


@kernel
def scatter(keys: Array, group_of: Array, cursors: Array, spill: Array) -> None:
    """`partition` for any number of groups. `cursors` gives where each starts, and is used up."""
    for i in range(len(keys)):
        group = at(group_of[at(keys[i] & ROW_MASK)])
        spill[at(cursors[group])] = keys[i]
        cursors[group] += 1
    for i in range(len(keys)):
        keys[i] = spill[i]
