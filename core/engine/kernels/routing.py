"""Sending rows down a tree, and summing what arrives."""

from typing import Any

from splitlens.core.engine.compiling import kernel
from splitlens.core.engine.helpers import helper
from splitlens.core.engine.kernels.state import Array


@kernel
def route_rows(forks: Array, nodes: Array, routes: Array, block: Array, moving: Array, leaves: Array) -> None:
    """Find the leaf of each row of a block, which has a row for each feature that `forks` numbers.

    All rows go down one level before any goes down the next, so that the wait for one row's node overlaps
    with the others' work. A fork's threshold is NaN where the split is on categories.
    """
    busy = len(leaves)
    for lane in range(busy):
        moving[lane], leaves[lane] = lane, 0
    while busy:
        still = 0
        for lane in range(busy):
            row = moving[lane]
            node = leaves[row]
            fork = forks[node]
            value = block[fork.feature, row]
            branch = int(value > fork.threshold)
            if value != value or fork.threshold != fork.threshold:
                branch = _look_up(nodes[node], routes, value)
            leaves[row] = child = fork.first_child + branch
            moving[still] = row
            still += forks[child].first_child != 0
        busy = still


@helper
def _look_up(node: Any, routes: Array, code: float) -> int:
    if code != code:
        return node.missing
    low, high = node.route_start, node.route_start + node.route_count
    while low < high:
        middle = (low + high) // 2
        if routes[middle, 0] == code:
            return int(routes[middle, 1])
        low, high = (middle + 1, high) if routes[middle, 0] < code else (low, middle)
    return node.unseen


@kernel
def sum_upwards(parents: Array, values: Array) -> None:
    """Add each node's row of `values` to all its ancestors'."""
    for node in range(len(parents) - 1, 0, -1):
        for j in range(values.shape[1]):
            values[parents[node], j] += values[node, j]
