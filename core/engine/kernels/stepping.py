"""Putting grown splits in step order: best first."""

from splitlens.core.engine.compiling import kernel
from splitlens.core.engine.helpers import inlined
from splitlens.core.engine.kernels.pointers import Pointer, bare
from splitlens.core.engine.kernels.state import Array

#: A leaf that waits for its step: its gain, that gain's tolerance, its age and its id.
Waiting = tuple[float, float, float, float]


@kernel
def order_steps(nodes: Array, searches: Array, tops: int, room: int, waiting: Array, order: Array) -> int:
    """Fill `order` with the divided nodes below the first `tops`, always taking the greatest gain next.

    Equal gains go to the older leaf. A split is passed over if it would add more leaves than there is
    `room` for. `waiting` has a row for each `Waiting`. Returns the number of steps.
    """
    heap, size, steps, age, first, stop = bare(waiting), 0, 0, 0, 0, tops
    while True:
        for node in range(first, stop):
            search = searches[node]
            if search.divided:
                size, age = size + 1, age + 1
                _rise(heap, size - 1, (search.gain, search.tolerance, float(age), float(node)))
        if size == 0:
            return steps
        best, size, place = int(heap[3]), size - 1, 0
        # Read before the heap is mended, so that the wait for memory overlaps with that.
        first, width = nodes[best].first_child, nodes[best].child_count
        while 2 * place + 1 < size:
            child = 2 * place + 1
            child += (child + 1 < size) & _better(_get(heap, child + 1), _get(heap, child))
            _put(heap, place, _get(heap, child))
            place = child
        _rise(heap, place, _get(heap, size))
        stop = first
        if width - 1 <= room:
            order[steps], steps, room, stop = best, steps + 1, room - width + 1, first + width


@inlined
def _better(one: Waiting, other: Waiting) -> bool:
    lead, tolerance = one[0] - other[0], one[1] + other[1]
    return (lead > tolerance) | ((lead >= -tolerance) & (one[2] < other[2]))


@inlined
def _rise(heap: Pointer, place: int, leaf: Waiting) -> None:
    while place and _better(leaf, _get(heap, (place - 1) >> 1)):
        _put(heap, place, _get(heap, (place - 1) >> 1))
        place = (place - 1) >> 1
    _put(heap, place, leaf)


@inlined
def _get(heap: Pointer, place: int) -> Waiting:
    return heap[4 * place], heap[4 * place + 1], heap[4 * place + 2], heap[4 * place + 3]


@inlined
def _put(heap: Pointer, place: int, leaf: Waiting) -> None:
    heap[4 * place], heap[4 * place + 1], heap[4 * place + 2], heap[4 * place + 3] = leaf
