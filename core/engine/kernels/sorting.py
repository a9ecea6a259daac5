"""Turning a column into sorted keys, and keeping keys sorted as nodes divide."""

import numpy as np

from splitlens.core.engine.compiling import helper, kernel
from splitlens.core.engine.kernels.state import BLANK_RANK, CLASS_SHIFT, RANK_SHIFT, ROW_MASK, Array, at, wide

_MAGNITUDE = (1 << 63) - 1
_INFINITY = 0x7FF << 52
_MAX_DIGIT_BITS = 16
MAX_DIGITS = 1 << _MAX_DIGIT_BITS
_CROWDED = 12


@kernel
def sort_column(
    values: Array, labels: Array, label_bits: int, keys: Array, spill: Array, counters: Array, pending: Array
) -> None:
    """Fill `keys` for one column. `counters` has room for `MAX_DIGITS`, and `pending` for a pair in eight rows.

    A value's upper bits, its class and its row share one integer while they are sorted. The few values
    that differ only in the bits left out are put in order afterwards.
    """
    rows, bits, row_bits = len(keys), values.view(np.int64), _bit_length(len(keys))
    low_bits = row_bits + label_bits
    low_mask, row_mask, lost, present, blanks = (1 << low_bits) - 1, (1 << row_bits) - 1, 0, 0, rows
    for row in range(rows):
        magnitude = bits[row] & _MAGNITUDE
        if magnitude > _INFINITY:
            blanks -= 1
            keys[blanks] = (BLANK_RANK << RANK_SHIFT) | (wide(labels[row]) << CLASS_SHIFT) | row
            continue
        ordered = -magnitude if bits[row] < 0 else magnitude
        lost |= ordered & low_mask
        spill[at(present)] = (ordered & ~low_mask) | (wide(labels[row]) << row_bits) | row
        present += 1
    _radix_sort(keys, spill, present, low_bits, counters, pending)

    start, rank = 0, 0
    while start < present:
        first, stop, mixed = keys[at(start)], start + 1, False
        while stop < present and not (keys[at(stop)] ^ first) >> low_bits:
            if lost:
                mixed |= values[at(keys[at(stop)] & row_mask)] != values[at(first & row_mask)]
            stop += 1
        if mixed:
            sort_by_value(keys, start, stop, values, row_mask)
        rank += 1
        while start < stop:
            key = keys[at(start)]
            keys[at(start)] = (rank << RANK_SHIFT) | ((key & low_mask) >> row_bits << CLASS_SHIFT) | key & row_mask
            start += 1
            if mixed and start < stop:
                rank += values[at(key & row_mask)] != values[at(keys[at(start)] & row_mask)]


@helper
def _radix_sort(keys: Array, spill: Array, rows: int, low_bits: int, counters: Array, pending: Array) -> None:
    """Sort `spill[:rows]` into `keys`, by all but the low bits.

    A stretch is dealt into about as many bins as it has keys, spread over its own range. Crowded bins are
    dealt again, and one pass of insertion orders the rest. numpy's sort is several times slower on some
    processors.
    """
    start, stop, waiting = 0, rows, 0
    while True:
        size, least, most = stop - start, _MAGNITUDE, -_MAGNITUDE
        for i in range(size):
            upper = spill[i] >> low_bits
            least, most = upper if upper < least else least, upper if upper > most else most
        width = _bit_length(most - least) if size else 0
        digits = _bit_length(size) + 1 if size < MAX_DIGITS // 2 else _MAX_DIGIT_BITS
        shift = width - digits if width > digits else 0
        bins = ((most - least) >> shift) + 1 if size else 0
        for digit in range(bins):
            counters[digit] = 0
        for i in range(size):
            counters[at(((spill[i] >> low_bits) - least) >> shift)] += 1
        place = start
        for digit in range(bins):
            count, counters[digit] = counters[digit], place
            if count > _CROWDED and shift:
                pending[waiting, 0], pending[waiting, 1] = place, place + count
                waiting += 1
            place += count
        for i in range(size):
            digit = at(((spill[i] >> low_bits) - least) >> shift)
            keys[at(counters[digit])] = spill[i]
            counters[digit] += 1
        if waiting == 0:
            break
        waiting -= 1
        start, stop = wide(pending[waiting, 0]), wide(pending[waiting, 1])
        for i in range(stop - start):
            spill[i] = keys[at(start + i)]

    for i in range(1, rows):
        key, place = keys[at(i)], i
        while place and keys[at(place - 1)] >> low_bits > key >> low_bits:
            keys[at(place)] = keys[at(place - 1)]
            place -= 1
        keys[at(place)] = key


@helper
def _bit_length(number: int) -> int:
    bits = 0
    while number >> bits:
        bits += 1
    return bits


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
    """Move the keys of side 0 before those of side 1, keeping their order. `side` has a bit for each row."""
    first, second = at(0), at(0)
    for i in range(len(keys)):
        # Writing to both places and advancing one has no branch to mispredict.
        key = keys[i]
        goes_second = at(side[at((key & ROW_MASK) >> 6)] >> (key & 63)) & at(1)
        keys[first] = key
        spill[second] = key
        first += at(1) - goes_second
        second += goes_second
    rest = keys[wide(first) :]
    for i in range(len(rest)):
        rest[i] = spill[i]


@kernel
def scatter(keys: Array, group_of: Array, cursors: Array, spill: Array) -> None:
    """`partition` for any number of groups. `cursors` gives where each starts, and is used up."""
    for i in range(len(keys)):
        group = at(group_of[at(keys[i] & ROW_MASK)])
        spill[at(cursors[group])] = keys[i]
        cursors[group] += 1
    for i in range(len(keys)):
        keys[i] = spill[i]
