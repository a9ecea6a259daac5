"""Carrying splits from one tree to another, or to other rows, as far as they still apply."""

from dataclasses import replace

import numpy as np

from splitlens.core.dataset import Dataset, Rows
from splitlens.core.outcome import Outcome, try_rule
from splitlens.core.progress import Progress
from splitlens.core.trees.nodes import Nodes, SplitKind, Stop, clear_splits, joined
from splitlens.core.trees.rule import Rule
from splitlens.core.trees.tree import Mask, Tree


def anchors(tree: Tree) -> Mask:
    """The splits that hand-made work depends on: those made by hand, and all above them or above a note."""
    needed, parents = tree.nodes["manual"].copy(), tree.nodes["parent"]
    for node in tree.hand_made:
        while node and not needed[parents[node]]:
            node = parents[node]
            needed[node] = True
    return needed


class Graft:
    """Builds a tree from `tree` by giving the node `top`, which holds `rows`, a new subtree."""

    def __init__(self, tree: Tree, dataset: Dataset, top: int, rows: Rows, progress: Progress) -> None:
        self._tree, self._dataset, self._top, self._rows, self._progress = tree, dataset, top, rows, progress
        replaced = tree.under([top])
        kept = tree.splits[~replaced[tree.splits]]
        #: (when, node) for every split of the result.
        self._order = list(zip(tree.nodes["step"][kept].tolist(), kept.tolist(), strict=True))
        self._notes = {node: note for node, note in tree.notes.items() if node == top or not replaced[node]}
        self._nodes, self._counts, self._routes = [joined([tree.nodes])], [tree.counts], [tree.routes]
        self._size, self._route_count = len(tree), len(tree.routes)
        #: The record of each node that may still be split, by id.
        self._records = {top: self._nodes[0][top : top + 1]}

    def resplit(self, outcome: Outcome) -> Tree:
        """The top split by hand as in `outcome`, with the splits that were beneath it."""
        tree, top = self._tree, self._top
        when = int(tree.nodes["step"][top]) or tree.steps + 1
        children = self._split(top, self._rows, outcome, when, manual=True)
        self._carry(tree, dict(zip(tree.children(top), children, strict=False)), ~tree.is_leaf, 0)
        return self._finished()

    def copy(self, source: Tree, source_top: int, wanted: Mask) -> Tree:
        """The top, a leaf, with the `wanted` splits at and beneath a node of `source`, as the last steps."""
        self._carry(source, {source_top: (self._top, self._rows)}, wanted, self._tree.steps)
        return self._finished()

    def _carry(self, source: Tree, places: dict[int, tuple[int, Rows]], wanted: Mask, delay: int) -> None:
        """`places` gives, for nodes of `source`, the leaf here that stands for each, and its rows."""
        needed, waiting = anchors(source), list(places.items())
        total, done = max(int((source.under(places) & wanted).sum()), 1), 0
        while waiting:
            old, (node, rows) = waiting.pop()
            if old in source.notes:
                self._notes.setdefault(node, source.notes[old])
            if not wanted[old] or (self._records[node]["stop"][0] == Stop.PURE and not needed[old]):
                continue
            record = self._records[node]
            self._progress.report((done := done + 1) / total)
            manual = bool(source.nodes["manual"][old])
            rule = source.rule(old)
            # A side for blanks that was only the default, the largest child, is settled afresh.
            chosen = manual or source.nodes["blanks"][old]
            outcome, branches = self._retry(rule if chosen else replace(rule, missing=None), rows, manual)
            if outcome and len(branches) == 1:
                waiting.append((source.children(old)[branches[0]], (node, rows)))
            elif outcome and (needed[old] or outcome.stump.rows.min() >= self._dataset.problem.settings.min_leaf):
                children = self._split(node, rows, outcome, delay + int(source.nodes["step"][old]), manual)
                self._keep_labels(record, source, old)
                waiting += zip((source.children(old)[branch] for branch in branches), children, strict=True)

    def _keep_labels(self, record: Nodes, source: Tree, old: int) -> None:
        """A tie still holds only where the search would be the same."""
        record["heuristic"] = source.nodes["heuristic"][old]
        before, after = source.problem, self._dataset.problem
        same = all(getattr(before, part) == getattr(after, part) for part in ("features", "criterion", "weights"))
        if same and record["rows"][0] == source.rows[old]:
            record["rival"] = source.nodes["rival"][old]

    def _retry(self, rule: Rule, rows: Rows, manual: bool) -> tuple[Outcome | None, list[int]]:
        """The rule on new rows, less its empty branches, and which branches remain. None if its column is gone."""
        problem = self._dataset.problem
        if not problem.has_feature(rule.feature):
            return None, []
        feature = problem.feature(rule.feature)
        if rule.kind is not SplitKind.MISSING and bool(rule.groups) != feature.kind.has_categories:
            return None, []
        groups = tuple(tuple(name for name in group if name in feature.codes) for group in rule.groups)
        rule = replace(rule, groups=groups)
        outcome = try_rule(self._dataset, rows, rule)
        branches = np.flatnonzero(outcome.stump.rows[1:]).tolist()
        if 1 < len(branches) < rule.child_count:
            settled = outcome.rule
            missing = branches.index(settled.missing) if settled.missing in branches else None
            groups = tuple(settled.groups[branch] for branch in branches)
            outcome = try_rule(self._dataset, rows, replace(rule, groups=groups, missing=missing, unseen=None))
        # The largest child may be another one now.
        top, largest = outcome.stump.nodes[0], outcome.stump.rows[1:].argmax()
        top["unseen"] = largest
        if not (manual or top["blanks"] or rule.kind is SplitKind.MISSING):
            top["missing"] = largest
        return outcome, branches

    def _split(self, node: int, rows: Rows, outcome: Outcome, when: int, manual: bool) -> list[tuple[int, Rows]]:
        """Give `node` the outcome's split. Returns each child and its rows."""
        stump, record = outcome.stump, self._records.pop(node)
        clear_splits(record, np.array([0]))
        for name in (
            "kind",
            "feature",
            "threshold",
            "child_count",
            "missing",
            "unseen",
            "blanks",
            "route_count",
        ):
            record[name] = stump.nodes[name][0]
        record["first_child"], record["route_start"], record["manual"] = self._size, self._route_count, manual
        record["stop"][record["stop"] != Stop.PURE] = Stop.OPEN
        children = joined([stump.nodes[1:]])
        children["depth"] = record["depth"] + 1
        ids = range(self._size, self._size + len(children))
        self._records |= {child: children[branch : branch + 1] for branch, child in enumerate(ids)}
        self._nodes.append(children)
        self._counts.append(stump.counts[1:])
        self._routes.append(stump.routes)
        self._order.append((when, node))
        self._size, self._route_count = ids.stop, self._route_count + len(stump.routes)
        return [(child, rows[outcome.branches == branch]) for branch, child in enumerate(ids)]

    def _finished(self) -> Tree:
        counts, routes = np.concatenate(self._counts), np.concatenate(self._routes)
        unordered = Tree(self._dataset.problem, joined(self._nodes), counts, routes, self._notes)
        return unordered.arranged(np.array([node for _, node in sorted(self._order)], dtype=np.intp))
