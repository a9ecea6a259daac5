"""Which nodes of a tree get a card. However large the tree is, that is a few hundred at most."""

import heapq
from dataclasses import dataclass

import numpy as np

from splitlens.core.trees.tree import Tree

#: A tree with no more cards than this shows whole. A larger one folds to an overview.
WHOLE = 45
OVERVIEW, _OVERVIEW_LEVELS = 23, 4
#: The most cards that unfolding gives, and the most levels that show at once.
MOST_CARDS, MOST_LEVELS = 600, 60
#: A wide split shows so many of its largest branches, and the rest share one card.
BRANCHES = 9
#: How many splits stay open only because the user has been beneath them.
_REMEMBERED = MOST_LEVELS + 1


@dataclass(slots=True)
class Place:
    """One card's place in a diagram."""

    #: Stands for the way from the root, so it lasts when an edit renumbers the nodes.
    key: int
    #: -1 for a card that is no node of the tree: a bundle of branches, or a child that a tried split would add.
    node: int
    #: The position of the parent's place; -1 at the top.
    parent: int = -1
    level: int = 0
    #: Which of the parent's branches lead here. More than one make a bundle.
    branches: tuple[int, ...] = ()
    folded: bool = False
    #: A child of a split that is being tried; and anything beneath one, whose numbers would change.
    tried: bool = False
    stale: bool = False

    @property
    def bundle(self) -> bool:
        return len(self.branches) > 1


def _child_key(key: int, branch: int) -> int:
    return hash((key, branch))


def _ways(tree: Tree, node: int) -> tuple[list[int], list[int]]:
    """The branches from the root to `node`, and the key of each node on the way."""
    branches, keys = tree.branches(node), [0]
    for branch in branches:
        keys.append(_child_key(keys[-1], branch))
    return branches, keys


def _shared_length(one: list[int], other: list[int]) -> int:
    """How far two ways from the root run together."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((depth for depth, (this, that) in pairs if this != that), min(len(one), len(other)))


def _earliest_splits(tree: Tree, top: int, cards: int, levels: int, branches: int) -> tuple[set[int], bool]:
    """The first splits made beneath `top` that fit in so many cards and levels, and whether those are all."""
    steps, chosen, whole = tree.nodes["step"], set[int](), True
    waiting, cards = [(0, top, 1)] if steps[top] else [], cards - 1
    while waiting:
        _, node, level = heapq.heappop(waiting)
        children = tree.children(node)
        shown = _largest(tree, node, branches)
        needed = min(len(children), len(shown) + 1)
        if chosen and (needed > cards or level > levels):
            whole = False
            continue
        chosen.add(node)
        cards -= needed
        for child in (children[branch] for branch in shown):
            if steps[child]:
                heapq.heappush(waiting, (int(steps[child]), child, level + 1))
    return chosen, whole


def _largest(tree: Tree, node: int, count: int) -> list[int]:
    """A split's `count` largest branches; or all, where a bundle would save little."""
    children = tree.children(node)
    if len(children) <= count + 3:
        return list(range(len(children)))
    return sorted(np.argsort(-tree.nodes["rows"][children.start : children.stop], kind="stable")[:count].tolist())


class Folding:
    """What the user has folded, unfolded and focused on. The rest folds by itself.

    With a `limit`, it shows as much as fits in that many cards, in place of an overview.
    """

    def __init__(self, limit: int | None = None) -> None:
        #: How many cards the overview of a large tree has.
        self.overview = OVERVIEW
        self._limit = limit
        self._branches = limit // 2 if limit else BRANCHES
        #: The way from the root to the node at the top.
        self._focus: list[int] = []
        self._open: dict[int, bool] = {}
        self._widths: dict[int, int] = {}
        #: The branches that `reveal` has taken at each split, oldest first.
        self._visited: dict[int, list[int]] = {}

    def top(self, tree: Tree) -> int:
        return tree.follow(self._focus)

    def focus(self, tree: Tree, node: int) -> None:
        self._focus = tree.branches(node)

    def set_open(self, place: Place, unfolded: bool) -> None:
        self._open[place.key] = unfolded

    def widen(self, place: Place) -> None:
        """Take more of a split's branches out of their bundle."""
        self._widths[place.key] = min(3 * self._widths.get(place.key, self._branches), MOST_CARDS // 2)

    def open_all(self, tree: Tree, place: Place) -> bool:
        """Unfold as much beneath a place as the limits allow. Says whether that was everything."""
        splits, whole = _earliest_splits(tree, place.node, MOST_CARDS - WHOLE, MOST_LEVELS, self._branches)
        keys = {place.node: place.key}
        for node in sorted(splits):
            if node != place.node:
                keys[node] = _child_key(keys[tree.parent(node)], tree.branch(node))
            self._open[keys[node]] = True
        return whole

    def reveal(self, tree: Tree, node: int, children: bool = False, towards: int | None = None) -> None:
        """Make sure that `node` has a card, moving the focus if it must.

        The way `towards` another node unfolds too, as far as the two fit in `MOST_LEVELS`.
        """
        branches, visits = tree.branches(node), 0
        top = _shared_length(branches, self._focus)
        if len(branches) - top >= MOST_LEVELS:
            top = len(branches) - _OVERVIEW_LEVELS
        if towards is not None:
            fork = min(top, _shared_length(branches, tree.branches(towards)))
            if len(branches) - fork < MOST_LEVELS:
                top = fork
                visits += self._visit(tree, tree.path(towards)[: top + MOST_LEVELS][-1], top, False)
        self._focus = branches[:top]
        visits += self._visit(tree, node, top, children)
        for key in list(self._visited)[: -max(_REMEMBERED, visits)]:
            del self._visited[key]

    def _visit(self, tree: Tree, node: int, top: int, children: bool) -> int:
        """Open the splits from the depth `top` down to `node`, and count them."""
        branches, keys = _ways(tree, node)
        depths = range(top, len(branches) + children)
        for depth in depths:
            key, now = keys[depth], branches[depth : depth + 1]
            earlier = [branch for branch in self._visited.pop(key, []) if branch not in now]
            self._visited[key] = earlier[-BRANCHES:] + now
            if not self._open.get(key, True):
                del self._open[key]
        return len(depths)

    def forget_visits(self) -> None:
        self._visited.clear()

    def places(self, tree: Tree, tried: tuple[int, Tree] | None = None) -> list[Place]:
        """The cards, level by level. `tried` is a node, and a stump to show in place of its split."""
        top = self.top(tree)
        unasked = self._unasked(tree, top)
        places = [Place(_ways(tree, top)[1][-1], top)]
        for position, place in enumerate(places):
            node, key = place.node, place.key
            if node < 0:
                continue
            children, trying = tree.children(node), tried is not None and tried[0] == node
            room = len(places) < MOST_CARDS or key in self._visited
            wanted = self._open.get(key, node in unasked or key in self._visited)
            place.folded = bool(children) and not (room and wanted)
            source, split = (tried[1], 0) if tried and trying else (tree, node)
            width = len(source.children(split))
            if not width or (place.folded and not trying):
                continue
            real = width == len(children) and not place.folded
            place.folded = False
            for branches in self._grouped(source, split, key):
                branch = branches[0] if len(branches) == 1 else -1
                child = children[branch] if real and branch >= 0 else -1
                stale = place.stale or place.tried
                places.append(
                    Place(_child_key(key, branch), child, position, place.level + 1, branches, False, trying, stale)
                )
        return places

    def _unasked(self, tree: Tree, top: int) -> set[int]:
        """The splits that are open unless the user folds them."""
        splits, whole = _earliest_splits(tree, top, self._limit or WHOLE, MOST_LEVELS, self._branches)
        if whole or self._limit:
            return splits
        return _earliest_splits(tree, top, self.overview, _OVERVIEW_LEVELS, self._branches)[0]

    def _grouped(self, tree: Tree, node: int, key: int) -> list[tuple[int, ...]]:
        """A split's branches, card by card."""
        width = len(tree.children(node))
        own = {*_largest(tree, node, self._widths.get(key, self._branches)), *self._visited.get(key, ())}
        rest = tuple(branch for branch in range(width) if branch not in own)
        groups: list[tuple[int, ...]] = [(branch,) for branch in sorted(own) if branch < width]
        return sorted([*groups, rest]) if len(rest) == 1 else [*groups, rest] if rest else groups
