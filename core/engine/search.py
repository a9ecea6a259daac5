"""Asking the split search about one node: its best split, each column's best, and every threshold's score."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from splitlens.core.criteria import Floats
from splitlens.core.dataset import Dataset, Rows
from splitlens.core.engine.grower import Grower
from splitlens.core.engine.midpoints import midpoints
from splitlens.core.engine.turns import Grown
from splitlens.core.outcome import split_score
from splitlens.core.progress import Progress
from splitlens.core.table import Kind
from splitlens.core.threads import WORTH_THREADS, side_by_side
from splitlens.core.trees.nodes import Stop
from splitlens.core.trees.rule import Rule
from splitlens.core.trees.tree import Tree

#: A stump, with the kernel's own score for it and how close another must be to tie.
_Found = tuple[Tree, float, float]


@dataclass(frozen=True, eq=False)
class Candidate:
    """One column's best split at a node. The least leaf size applies; the other limits do not."""

    feature: str
    #: The node and the children it would get. Just the node, with its `stop`, if the column has no split.
    stump: Tree
    score: float
    #: The other columns whose best split is exactly as good.
    tied_with: tuple[str, ...] = ()

    @property
    def possible(self) -> bool:
        return len(self.stump) > 1

    @property
    def rule(self) -> Rule:
        return self.stump.rule(0)

    @property
    def stop(self) -> Stop:
        return self.stump.stop(0)

    @property
    def tied_within(self) -> bool:
        """Whether another split of this column is exactly as good."""
        return bool(self.stump.nodes["rival"][0] >= 0)

    @property
    def heuristic(self) -> bool:
        return bool(self.stump.nodes["heuristic"][0])


@dataclass(frozen=True, eq=False)
class Curve:
    """Every threshold that the search may choose in one column, lowest first, with blanks on their best side."""

    #: For an ordered column, halfway between two levels' codes.
    thresholds: Floats
    scores: Floats
    #: The node's rows in the order of their values, blanks last.
    rows: Rows
    #: How many of `rows` lie at or below each threshold.
    positions: NDArray[np.intp]


def best_split(dataset: Dataset, rows: Rows, progress: Progress | None = None) -> Tree:
    """A stump with the best split of `rows`, which may repeat."""
    grown = Grower(dataset, rows, range(len(dataset.columns)), progress or Progress()).grow(0, 1, 0.0)
    return _stump(dataset, grown, 0)[0]


def rank_columns(dataset: Dataset, rows: Rows, progress: Progress | None = None) -> list[Candidate]:
    """Each feature's best split of `rows`: best first, equals in the table's order, impossible ones last."""
    features = dataset.problem.features
    found = _each_alone(dataset, rows, progress)
    candidates = [
        Candidate(feature.name, stump, split_score(stump))
        for feature, (stump, _, _) in zip(features, found, strict=True)
    ]
    groups: list[list[int]] = []
    for position in sorted(range(len(found)), key=lambda position: -found[position][1]):
        _, score, tolerance = found[position]
        if candidates[position].possible and groups and found[groups[-1][0]][1] - score <= tolerance:
            groups[-1].append(position)
        else:
            groups.append([position])
    return [
        replace(candidates[one], tied_with=tuple(features[other].name for other in group if other != one))
        for group in map(sorted, groups)
        for one in group
    ]


def gain_curve(dataset: Dataset, rows: Rows, feature: str) -> Curve:
    """The score of every threshold of a numeric, date or ordered column. A pure node has none."""
    column, problem = dataset.column(feature), dataset.problem
    grower = Grower(dataset, rows, [problem.position(feature)], Progress())
    ordered, scores = grower.sorted_rows(), np.full(len(rows), -np.inf)
    grown = grower.grow(0, 1, 0.0, curve=scores)
    positions = np.flatnonzero(scores > -np.inf)
    values = column.values.take(ordered).astype(np.float64, copy=False)
    node = Tree(problem, grown.nodes[:1], grown.counts[:1], grown.routes)
    scores = np.where(scores[positions] > grown.searches["tolerance"][0], scores[positions], 0) / node.size[0]
    return Curve(midpoints(values[positions - 1], values[positions], column.kind), scores, ordered, positions)


def _each_alone(dataset: Dataset, rows: Rows, progress: Progress | None) -> list[_Found]:
    """Every feature's stump. Few rows are searched many columns at a time, as a search has a fixed cost."""
    grouped = np.array([column.kind is Kind.CATEGORICAL for column in dataset.columns])
    size = max((WORTH_THREADS - 1) // len(rows), 1)
    alike = np.flatnonzero(grouped).tolist(), np.flatnonzero(~grouped).tolist()
    batches = [features[start : start + size] for features in alike for start in range(0, len(features), size)]

    def search(batch: list[int]) -> dict[int, _Found]:
        grown = Grower(dataset, rows, batch, Progress()).split_each()
        return {feature: _stump(dataset, grown, top) for top, feature in enumerate(batch)}

    parts = side_by_side(search, batches, len(rows) * len(grouped), progress)
    found = {feature: stump for part in parts for feature, stump in part.items()}
    return [found[feature] for feature in range(len(grouped))]


def _stump(dataset: Dataset, grown: Grown, top: int) -> _Found:
    search, first = grown.searches[top], int(grown.nodes["first_child"][top])
    ids = [top, *range(first, first + int(grown.nodes["child_count"][top]))]
    nodes = grown.nodes.take(ids)
    nodes["step"][0] = nodes["first_child"][0] = len(nodes) > 1
    nodes["parent"][1:] = 0
    nodes["stop"][nodes["stop"] == Stop.MAX_DEPTH] = Stop.OPEN
    score = float(search["score"]) if len(nodes) > 1 else -np.inf
    return Tree(dataset.problem, nodes, grown.counts[ids], grown.routes), score, float(search["tolerance"])
