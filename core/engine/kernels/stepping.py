"""Putting grown splits in step order: best first."""

from splitlens.core.engine.compiling import helper, kernel
from splitlens.core.engine.kernels.state import Array


@kernel
def order_steps(nodes: Array, searches: Array, tops: int, room: int, heap: Array, order: Array) -> int:
    """Fill `order` with the divided nodes below the first `tops`, always taking the greatest gain next.

    Equal gains go to the older leaf. A split is passed over if it would add more leaves than there is
    `room` for. `heap` has rows of (node, age). Returns the number of steps.
    """
    size, steps, age, first, stop = 0, 0, 0, 0, tops
    while True:
        for node in range(first, stop):
            if searches[node].divided:
                place, size, age = size, size + 1, age + 1
                heap[place, 0], heap[place, 1] = node, age
                while place and _swap_if_better(heap, searches, place, (place - 1) // 2):
                    place = (place - 1) // 2
        if size == 0:
            return steps
        best, size, place = heap[0, 0], size - 1, 0
        heap[0, 0], heap[0, 1] = heap[size, 0], heap[size, 1]
        while 2 * place + 1 < size:
            child = 2 * place + 1
            child += child + 1 < size and _better(heap, searches, child + 1, child)
            if not _swap_if_better(heap, searches, child, place):
                break
            place = child
        first, stop = 0, 0
        if nodes[best].child_count - 1 <= room:
            order[steps], steps, room = best, steps + 1, room - nodes[best].child_count + 1
            first, stop = nodes[best].first_child, nodes[best].first_child + nodes[best].child_count


@helper
def _better(heap: Array, searches: Array, place: int, other: int) -> bool:
    one, two = searches[heap[place, 0]], searches[heap[other, 0]]
    if abs(one.gain - two.gain) <= one.tolerance + two.tolerance:
        return bool(heap[place, 1] < heap[other, 1])
    return bool(one.gain > two.gain)


@helper
def _swap_if_better(heap: Array, searches: Array, place: int, other: int) -> bool:
    if not _better(heap, searches, place, other):
        return False
    for j in range(2):
        heap[place, j], heap[other, j] = heap[other, j], heap[place, j]
    return True
