"""Sending rows down a tree, and summing what arrives."""

from typing import Any

from splitlens.core.engine.compiling import kernel
from splitlens.core.engine.helpers import helper
from splitlens.core.engine.kernels.pointers import Pointer, bare, floats_at
from splitlens.core.engine.kernels.state import Array

#: Rows go down the tree this many at a time, so that their values stay in the processor's cache.
LANES = 512
_FEW_FEATURES = 100
_LOW = (1 << 32) - 1


@kernel
def route_rows(
    thresholds: Array, links: Array, nodes: Array, routes: Array, addresses: Array, lanes: Array, leaves: Array
) -> float:
    """Take each row from its node in `leaves` down to a leaf.

    `addresses` has, for each feature that is split on, that of its float64 values.
    A node's link is its feature << 32 | its first child, or 0 for a leaf. Its threshold is NaN where the split is on
    categories. All lanes go down one level before any goes down the next, so that their waits for memory overlap.
    """
    threshold_of, link_of, address_of = bare(thresholds), bare(links), bare(addresses)
    moving, leaf_of, touched = bare(lanes), bare(leaves), 0.0
    for start in range(0, len(leaves), LANES):
        busy = LANES if start + LANES < len(leaves) else len(leaves) - start
        for lane in range(busy):
            moving[lane] = leaf_of[start + lane] << 32 | start + lane  # a lane is its node << 32 | its row
        # Read in order, the values reach the cache far sooner than one by one as the splits want them.
        for feature in range(len(addresses) if len(addresses) <= _FEW_FEATURES else 0):
            for row in range(start, start + busy if address_of[feature] else start, 8):
                touched += floats_at(address_of[feature])[row]
        while busy:
            for lane in range(busy):
                node, row = moving[lane] >> 32, moving[lane] & _LOW
                value, threshold = floats_at(address_of[link_of[node] >> 32])[row], threshold_of[node]
                branch = int(value > threshold)
                if (value != value) | (threshold != threshold):
                    branch = _look_up(nodes[node], bare(routes), value)
                moving[lane] = (link_of[node] + branch) << 32 | row
            # Apart from the loop above, no address that is written waits for a value that is read.
            still = 0
            for lane in range(busy):
                moving[still] = own = moving[lane]
                leaf_of[own & _LOW] = own >> 32
                still += link_of[own >> 32] != 0
            busy = still
    return touched  # of no use, but the compiler must then keep those reads


@helper
def _look_up(node: Any, routes: Pointer, code: float) -> int:
    if code != code:
        return int(node.missing)
    low, high = node.route_start, node.route_start + node.route_count
    while low < high:
        middle = (low + high) // 2
        if routes[2 * middle] == code:
            return int(routes[2 * middle + 1])
        low, high = (middle + 1, high) if routes[2 * middle] < code else (low, middle)
    return int(node.unseen)


@kernel
def sum_upwards(parents: Array, values: Array) -> None:
    """Add each node's row of `values` to all its ancestors'."""
    for node in range(len(parents) - 1, 0, -1):
        for j in range(values.shape[1]):
            values[parents[node], j] += values[node, j]
