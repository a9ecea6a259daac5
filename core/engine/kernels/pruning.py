"""The price of a leaf at which each split stops paying for itself."""

import math

from splitlens.core.engine.compiling import kernel
from splitlens.core.engine.helpers import helper
from splitlens.core.engine.kernels.state import Array


@kernel
def weakest_links(parents: Array, savings: Array, leaves: Array, heaps: Array, alphas: Array) -> None:
    """Fill `alphas` with the price from which each node is a leaf, or gone.

    A node's own split saves `savings` of cost and adds `leaves`; both are overwritten. An infinite saving is never
    pruned. From the bottom up, a split takes in the groups of splits beneath it that save more per leaf than it
    does, since they stand or fall with it. The other groups wait in a skew heap, the best on top.
    `heaps` starts as -1, and has rows of (left, right, the top of the heap beneath the node).
    """
    for node in range(len(parents) - 1, -1, -1):
        alphas[node] = 0
        if leaves[node] == 0:
            continue
        top = heaps[node, 2]
        while top >= 0 and alphas[top] > savings[node] / leaves[node]:
            savings[node] += savings[top]
            leaves[node] += leaves[top]
            top = _merge(heaps, alphas, heaps[top, 0], heaps[top, 1])
        alphas[node], heaps[node, 0] = savings[node] / leaves[node], top
        if node and alphas[node] < math.inf:
            heaps[parents[node], 2] = _merge(heaps, alphas, heaps[parents[node], 2], node)
    for node in range(1, len(parents)):
        alphas[node] = min(alphas[node], alphas[parents[node]])


@helper
def _merge(heaps: Array, alphas: Array, one: int, other: int) -> int:
    """The top of the two heaps made one."""
    top, last = -1, -1
    while one >= 0 or other >= 0:
        if one < 0 or (other >= 0 and alphas[other] > alphas[one]):
            one, other = other, one
        if last < 0:
            top = one
        else:
            heaps[last, 0] = one
        if other < 0:
            break
        last, one = one, heaps[one, 1]
        heaps[last, 1] = heaps[last, 0]
    return top
