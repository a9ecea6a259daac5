"""Putting grown splits in step order: best first."""

from splitlens.core.engine.compiling import inlined, kernel
from splitlens.core.engine.kernels.state import Array, wide

#: A leaf that waits for its step: its gain, that gain's tolerance, its age and its id.
Waiting = tuple[float, float, float, float]


@kernel
def order_steps(nodes: Array, searches: Array, tops: int, room: int, heap: Array, order: Array) -> int:
    """Fill `order` with the divided nodes below the first `tops`, always taking the greatest gain next.

    Equal gains go to the older leaf. A split is passed over if it would add more leaves than there is
    `room` for. `heap` has a row for each `Waiting`. Returns the number of steps.
    """
    size, steps, age, first, stop = 0, 0, 0, 0, tops
    while True:
        for node in range(first, stop):
            if searches[node].divided:
                size, age = size + 1, age + 1
                _rise(heap, size - 1, (searches[node].gain, searches[node].tolerance, float(age), float(node)))
        if size == 0:
            return steps
        best, size, place = wide(heap[0, 3]), size - 1, 0
        while 2 * place + 1 < size:
            child = 2 * place + 1
            child += (child + 1 < size) & _better(_get(heap, child + 1), _get(heap, child))
            _put(heap, place, _get(heap, child))
            place = child
        _rise(heap, place, _get(heap, size))
        first, stop = 0, 0
        if nodes[best].child_count - 1 <= room:
            order[steps], steps, room = best, steps + 1, room - nodes[best].child_count + 1
            first, stop = nodes[best].first_child, nodes[best].first_child + nodes[best].child_count


@inlined
def _better(one: Waiting, other: Waiting) -> bool:
    lead, tolerance = one[0] - other[0], one[1] + other[1]
    return (lead > tolerance) | ((lead >= -tolerance) & (one[2] < other[2]))


@inlined
def _rise(heap: Array, place: int, leaf: Waiting) -> None:
    while place and _better(leaf, _get(heap, (place - 1) >> 1)):
        _put(heap, place, _get(heap, (place - 1) >> 1))
        place = (place - 1) >> 1
    _put(heap, place, leaf)


@inlined
def _get(heap: Array, place: int) -> Waiting:
    return heap[place, 0], heap[place, 1], heap[place, 2], heap[place, 3]


@inlined
def _put(heap: Array, place: int, leaf: Waiting) -> None:
    heap[place, 0], heap[place, 1], heap[place, 2], heap[place, 3] = leaf
