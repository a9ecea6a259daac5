"""Growing a tree: from nothing, or on from the leaves it has."""

import numpy as np

from splitlens.core.dataset import Dataset
from splitlens.core.engine.grower import Grower
from splitlens.core.engine.kernels.stepping import order_steps
from splitlens.core.engine.routing import find_leaves
from splitlens.core.engine.turns import NO_LIMIT
from splitlens.core.outcome import measure
from splitlens.core.progress import Progress
from splitlens.core.trees.nodes import NO_ROUTES, Stop, joined
from splitlens.core.trees.tree import Tree


def seedling(dataset: Dataset) -> Tree:
    """The tree that is only a root. It needs no compiled code."""
    nodes, counts = measure(dataset, dataset.training)
    return Tree(dataset.problem, nodes, counts, NO_ROUTES)


def extend(
    tree: Tree, dataset: Dataset, steps: int = NO_LIMIT, below: int = 0, progress: Progress | None = None
) -> Tree:
    """`tree` with up to `steps` more splits, best first, at or beneath the node `below`.

    Its own splits keep their steps and its nodes their ids. Fewer are added only if no leaf can be split.
    """
    progress, settings = progress or Progress(), dataset.problem.settings
    growing = tree.is_leaf & tree.under([below]) & (tree.nodes["stop"] != Stop.PURE)
    tops = np.flatnonzero(growing)
    if not len(tops) or steps == 0:
        return tree
    rows, top_of_row = dataset.training, None
    if len(tree) > 1:
        leaves = find_leaves(tree.nodes, tree.routes, dataset.values, rows, progress.part(0, 0.05))
        inside = growing[leaves]
        rows, top_of_row = rows[inside], (np.cumsum(growing, dtype=np.int32) - 1)[leaves[inside]]
    room = NO_LIMIT if settings.max_leaves is None else max(settings.max_leaves - tree.leaf_count, 0)
    # A multiway split that does not fit is passed over, so how many steps fill the room is unknown.
    passing = settings.categories == "multiway" and room < NO_LIMIT
    enough = NO_LIMIT if passing else max(min(steps, room), 1)
    max_depth = NO_LIMIT if settings.max_depth is None else settings.max_depth

    grower = Grower(dataset, rows, range(len(dataset.columns)), progress.part(0.05, 1), top_of_row)
    grown = grower.grow(tree.nodes["depth"][tops], max_depth, settings.min_gain, enough)

    nodes, counts, routes, order = grown.nodes, grown.counts, grown.routes, np.empty(len(grown.nodes), np.int32)
    order = order[: order_steps(nodes, grown.searches, len(tops), room, np.empty((len(nodes), 4)), order)]
    del grown  # the searches take nearly as much memory as the nodes
    if room < NO_LIMIT and len(order) <= steps:
        left_over = nodes["kind"] != 0
        left_over[order] = False
        if passing or len(order) == room:
            nodes["stop"][left_over] = Stop.MAX_LEAVES

    was_pruned = (tree.nodes["stop"][tops] == Stop.PRUNED) & (nodes["stop"][: len(tops)] == Stop.OPEN)
    nodes["stop"][: len(tops)][was_pruned] = Stop.PRUNED
    if len(tree) == 1:
        return Tree(dataset.problem, nodes, counts, routes, tree.notes).arranged(order[:steps])

    # Hang the new nodes after the tree's own, and let each top take the place of the leaf it came from.
    nodes["first_child"][order] += len(tree) - len(tops)
    nodes["route_start"] += len(tree.routes)
    ids = np.concatenate([tops, len(tree) + np.arange(len(nodes) - len(tops))])
    every = joined([tree.nodes, nodes[len(tops) :]])
    every[tops] = nodes[: len(tops)]
    every["parent"][tops] = tree.nodes["parent"][tops]
    counts = np.concatenate([tree.counts, counts[len(tops) :]])
    routes = np.concatenate([tree.routes, routes])
    del nodes
    unordered = Tree(dataset.problem, every, counts, routes, tree.notes)
    return unordered.arranged(np.concatenate([tree.splits, ids[order[:steps]]]))
