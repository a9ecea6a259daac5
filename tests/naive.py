"""A slow, plain tree grower in exact arithmetic: the reference for the engine.

Scores are fractions. An entropy is kept as the fraction 2 ** (rows * entropy), so that it too compares exactly.
"""

import math
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, pairwise


def cost(targets, criterion, weights):
    """Size times impurity; for entropy, 2 to that power, which needs whole weights."""
    if criterion == "variance":
        values = [Fraction(target) for target in targets]
        mean = sum(values) / len(values)
        return sum((value - mean) ** 2 for value in values)
    counts = [count * weights.get(label, 1) for label, count in Counter(targets).items()]
    size = sum(counts)
    if criterion == "gini":
        return size - Fraction(sum(count**2 for count in counts), size)
    if criterion == "error":
        return Fraction(size - max(counts))
    return Fraction(size**size, math.prod(count**count for count in counts))


def gain(y, parts, criterion, weights):
    """The fall in total impurity, on the same scale as `cost`."""
    whole = cost([y[row] for part in parts for row in part], criterion, weights)
    costs = [cost([y[row] for row in part], criterion, weights) for part in parts]
    return whole / math.prod(costs) if criterion == "entropy" else whole - sum(costs)


def as_number(value, criterion):
    return math.log2(value.numerator) - math.log2(value.denominator) if criterion == "entropy" else float(value)


def partitions(values, rows, multiway):
    """Every split of one column, in the order that ties are decided. Text is categorical; None is blank."""
    blank = [row for row in rows if values[row] is None]
    present = [row for row in rows if values[row] is not None]
    distinct = sorted({values[row] for row in present})
    if distinct and isinstance(distinct[0], str):
        items = [[row for row in present if values[row] == value] for value in distinct] + [blank] * bool(blank)
        if multiway:
            yield from [items] * (len(items) > 1)
            return
        for size in range(1, len(items)):
            for second in combinations(items[1:], size):
                chosen = {row for item in second for row in item}
                yield [[row for row in rows if row not in chosen], sorted(chosen)]
        return
    for low, _ in pairwise(distinct):
        below = [row for row in present if values[row] <= low]
        above = [row for row in present if values[row] > low]
        yield [below + blank, above]
        if blank:
            yield [below, above + blank]
    if blank and present:
        yield [present, blank]


@dataclass
class Reference:
    columns: dict
    y: list
    criterion: str = "gini"
    multiway: bool = False
    min_leaf: int = 1
    weights: dict = field(default_factory=dict)

    def gain(self, parts):
        return gain(self.y, parts, self.criterion, self.weights)

    def best_of_column(self, name, rows):
        """(gain, parts), or None if the column has no allowed split."""
        best = None
        for parts in partitions(self.columns[name], rows, self.multiway):
            if min(map(len, parts)) >= self.min_leaf:
                score = self.gain(parts)
                if best is None or score > best[0]:
                    best = (score, parts)
        return best

    def best(self, rows):
        """(gain, column, parts), or None for a node that cannot be split."""
        best = None
        for name in self.columns if len({self.y[row] for row in rows}) > 1 else ():
            found = self.best_of_column(name, rows)
            if found and (best is None or found[0] > best[0]):
                best = (found[0], name, found[1])
        return best
