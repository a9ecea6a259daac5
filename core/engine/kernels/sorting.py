"""Turning a column into sorted keys, and finding runs of equal values in them."""

from typing import NamedTuple

from splitlens.core.engine.compiling import kernel
from splitlens.core.engine.helpers import helper, inlined
from splitlens.core.engine.kernels.pointers import Pointer, bare
from splitlens.core.engine.kernels.state import BLANK_RANK, CLASS_SHIFT, RANK_SHIFT, Array

_MAGNITUDE = (1 << 63) - 1
_INFINITY = 0x7FF << 52
_MAX_DIGIT_BITS = 16
MAX_DIGITS = 1 << _MAX_DIGIT_BITS
_CROWDED = 12


class Sorting(NamedTuple):
    values: Array
    bits: Array  # `values`, viewed as integers
    labels: Array
    keys: Array
    spill: Array
    counters: Array  # `MAX_DIGITS` of them
    pending: Array  # a pair for every eight rows


@kernel
def sort_column(column: Sorting, rows: int, label_bits: int) -> None:
    """Fill `column.keys`.

    A value's upper bits, its class and its row share one integer while they are sorted. The few values
    that differ only in the bits left out are put in order afterwards.
    """
    values, bits, labels, keys, spill, counters, pending = bare(column)
    row_bits = _bit_length(rows)
    low_bits = row_bits + label_bits
    low_mask, row_mask, lost, present, blanks = (1 << low_bits) - 1, (1 << row_bits) - 1, 0, 0, rows
    for row in range(rows):
        magnitude = bits[row] & _MAGNITUDE
        if magnitude > _INFINITY:
            blanks -= 1
            keys[blanks] = (BLANK_RANK << RANK_SHIFT) | (labels[row] << CLASS_SHIFT) | row
            continue
        ordered = -magnitude if bits[row] < 0 else magnitude
        lost |= ordered & low_mask
        spill[present] = (ordered & ~low_mask) | (labels[row] << row_bits) | row
        present += 1
    _radix_sort(keys, spill, present, low_bits, counters, pending)

    start, rank = 0, 0
    while start < present:
        first, stop, mixed = keys[start], start + 1, False
        while stop < present and not (keys[stop] ^ first) >> low_bits:
            if lost:
                mixed |= values[keys[stop] & row_mask] != values[first & row_mask]
            stop += 1
        if mixed:
            sort_by_value(keys, start, stop, values, row_mask)
        rank += 1
        while start < stop:
            key = keys[start]
            keys[start] = (rank << RANK_SHIFT) | ((key & low_mask) >> row_bits << CLASS_SHIFT) | key & row_mask
            start += 1
            if mixed and start < stop:
                rank += values[key & row_mask] != values[keys[start] & row_mask]


@helper
def _radix_sort(keys: Pointer, spill: Pointer, rows: int, low_bits: int, counters: Pointer, pending: Pointer) -> None:
    """Sort the first `rows` of `spill` into `keys`, by all but the low bits.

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
            counters[((spill[i] >> low_bits) - least) >> shift] += 1
        place = start
        for digit in range(bins):
            count, counters[digit] = counters[digit], place
            if count > _CROWDED and shift:
                pending[2 * waiting], pending[2 * waiting + 1] = place, place + count
                waiting += 1
            place += count
        for i in range(size):
            digit = ((spill[i] >> low_bits) - least) >> shift
            keys[counters[digit]] = spill[i]
            counters[digit] += 1
        if waiting == 0:
            break
        waiting -= 1
        start, stop = pending[2 * waiting], pending[2 * waiting + 1]
        for i in range(stop - start):
            spill[i] = keys[start + i]

    for i in range(1, rows):
        key, place = keys[i], i
        while place and keys[place - 1] >> low_bits > key >> low_bits:
            keys[place] = keys[place - 1]
            place -= 1
        keys[place] = key


@helper
def _bit_length(number: int) -> int:
    bits = 0
    while number >> bits:
        bits += 1
    return bits


@helper
def sort_by_value(items: Pointer, start: int, stop: int, values: Pointer, mask: int) -> None:
    """Shell's sort of `items[start:stop]` by `values[item & mask]`. It needs no memory and compiles fast."""
    gap = 1
    while gap * 9 < (stop - start) * 4:
        gap = gap * 9 // 4 + 1
    while gap:
        for i in range(start + gap, stop):
            item, place = items[i], i
            value = values[item & mask]
            while place - gap >= start and values[items[place - gap] & mask] > value:
                items[place] = items[place - gap]
                place -= gap
            items[place] = item
        gap = (gap * 4 + 4) // 9 if gap > 2 else gap - 1


@inlined
def run_end(keys: Pointer, start: int, stop: int) -> int:
    """The position of the first key with a greater value than the one at `start`, or else `stop`."""
    last_alike, step = keys[start] | ((1 << RANK_SHIFT) - 1), 1
    while start + step < stop and keys[start + step] <= last_alike:
        start, step = start + step, 4 * step
    span = step if start + step < stop else stop - start
    while span > 1:
        half = span >> 1
        start, span = start + half * (keys[start + half] <= last_alike), span - half
    return start + 1
