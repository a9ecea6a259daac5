"""Where the nodes of a tree stand from left to right."""

from collections.abc import Sequence


def tidy_columns(parents: Sequence[int]) -> list[float]:
    """Each node's centre, the root's being 0. A parent must come before its children, and siblings in order.

    As in Reingold and Tilford's method, subtrees are pushed together until two nodes of one level are 1 apart,
    and a parent stands midway between its first and last child.
    """
    children: list[list[int]] = [[] for _ in parents]
    for node in range(1, len(parents)):
        children[parents[node]].append(node)
    columns = [0.0] * len(parents)
    # For each level of a subtree, how far left and right of its top it reaches.
    outlines: dict[int, list[tuple[float, float]]] = {}
    for node in reversed(range(len(parents))):
        packed: list[tuple[float, float]] = []
        for child in children[node]:
            outline = outlines.pop(child)
            shared = list(zip(packed, outline, strict=False))
            shift = columns[child] = max((right - left + 1 for (_, right), (left, _) in shared), default=0.0)
            packed[: len(shared)] = [(left, right + shift) for (left, _), (_, right) in shared]
            packed += [(left + shift, right + shift) for left, right in outline[len(shared) :]]
        middle = columns[children[node][-1]] / 2 if children[node] else 0.0
        for child in children[node]:
            columns[child] -= middle
        outlines[node] = [(0.0, 0.0), *((left - middle, right - middle) for left, right in packed)]
    for node in range(1, len(parents)):
        columns[node] += columns[parents[node]]
    return columns
