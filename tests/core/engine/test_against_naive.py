"""Seeded random tables, grown by the engine and checked at every step by the exact reference."""

import math

import numpy as np
import pytest

from naive import Reference, as_number, partitions
from splitlens.core.criteria import entropy
from splitlens.core.document import Document
from splitlens.core.engine.search import gain_curve, rank_columns
from splitlens.core.outcome import try_rule
from splitlens.core.settings import Settings
from splitlens.core.table import Column, Kind, Table
from splitlens.core.trees.nodes import SplitKind

LETTERS = tuple("abcdefghijklmnop")


def random_case(seed, rows, criterion, columns=4):
    """Few distinct values, so that ties are everywhere; blanks in half of the columns."""
    random = np.random.default_rng(seed)
    signal, made, plain = np.zeros(rows), [], {}
    for position in range(columns):
        name, categorical = f"x{position}", random.random() < 0.35
        codes = random.integers(0, random.integers(2, 7) if categorical else random.choice([2, 5, 40, 4 * rows]), rows)
        signal += random.random() * codes / max(codes.max(), 1)
        blank = random.random(rows) < random.choice([0, 0, 0.1, 0.4])
        if categorical:
            made.append(Column(name, Kind.CATEGORICAL, np.where(blank, -1, codes).astype(np.int32), LETTERS))
        else:
            made.append(Column(name, Kind.NUMERIC, np.where(blank, np.nan, (codes - 3) / 10)))
        plain[name] = [
            None if gap else LETTERS[code] if categorical else code
            for gap, code in zip(blank, codes.tolist(), strict=True)
        ]
    classes = int(random.choice([2, 2, 3, 5, 12]))
    noisy = signal + random.normal(0, random.choice([0.1, 1]), rows)
    y = np.minimum(np.argsort(np.argsort(noisy)) * classes // rows, classes - 1)
    y = np.where(random.random(rows) < random.choice([0, 0, 0.9]), 0, y).astype(np.int32)
    weights = {}
    if criterion == "variance":
        made.append(Column("y", Kind.NUMERIC, y + 1000.0))
    else:
        made.append(Column("y", Kind.CATEGORICAL, y, LETTERS[:classes]))
        weights = {0: 3, 1: 2} if random.random() < 0.3 else {}
    multiway, min_leaf = bool(random.random() < 0.3), int(random.choice([1, 1, 1, 3, 7]))
    settings = Settings(
        "y",
        "regression" if criterion == "variance" else "classification",
        criterion,
        "multiway" if multiway else "binary",
        min_leaf=min_leaf,
        class_weights={LETTERS[label]: weight for label, weight in weights.items()} or None,
    )
    document = Document.start(Table("random", tuple(made), "y"), settings)
    exact = "entropy" if criterion == "gain_ratio" else criterion
    return document, Reference(plain, y.tolist(), exact, multiway, min_leaf, weights)


def check_split(document, reference, node, best):
    tree = document.plan
    parts = [document.rows(child).tolist() for child in tree.children(node)]
    gain, column, expected = best
    assert tree.rule(node).feature == column
    assert reference.gain(parts) == gain
    assert tree.gain[node] * tree.size[node] == pytest.approx(as_number(gain, reference.criterion), abs=1e-9)
    assert [len(part) for part in parts] == tree.rows[tree.children(node)].tolist()
    # Which of two equally good groupings of categories wins is not laid down.
    if document.problem.feature(column).kind is Kind.NUMERIC:
        assert parts == [sorted(part) for part in expected]


@pytest.mark.parametrize("criterion", ["gini", "entropy", "error", "variance"])
@pytest.mark.parametrize("seed", range(25))
def test_every_step_takes_the_best_split_of_the_best_leaf(seed, criterion):
    start, reference = random_case(seed, 10 + 2 * seed, criterion)
    document = start.grow_all()
    tree = document.tree
    best = {node: reference.best(document.rows(node).tolist()) for node in range(len(tree))}
    waiting = [0]
    for node in tree.splits.tolist():
        assert node == max((leaf for leaf in waiting if best[leaf]), key=lambda leaf: best[leaf][0])
        check_split(document, reference, node, best[node])
        waiting = [leaf for leaf in waiting if leaf != node] + list(tree.children(node))
    assert not any(best[leaf] for leaf in waiting)


@pytest.mark.parametrize("criterion", ["gini", "entropy", "error", "variance"])
@pytest.mark.parametrize("seed", range(100, 106))
def test_nodes_large_enough_for_the_shortcuts_get_the_same_split(seed, criterion):
    start, reference = random_case(seed, 220, criterion, columns=3)
    check_split(start.at(1), reference, 0, reference.best(list(range(220))))


@pytest.mark.parametrize("criterion", ["gini", "entropy", "gain_ratio", "error", "variance"])
@pytest.mark.parametrize("seed", range(200, 212))
def test_the_shortcuts_never_pass_over_the_top_of_the_full_curve(seed, criterion):
    document = random_case(seed, 4000, criterion)[0].at(6)
    for node in range(len(document.tree)):
        rows = document.rows(node)
        for candidate in rank_columns(document.data, rows):
            if candidate.possible and candidate.rule.kind is SplitKind.THRESHOLD:
                curve = gain_curve(document.data, rows, candidate.feature)
                assert candidate.score == pytest.approx(curve.scores.max(), abs=1e-10)
                assert (
                    candidate.rule.threshold == curve.thresholds[np.argmax(curve.scores >= curve.scores.max() - 1e-13)]
                )


@pytest.mark.parametrize("criterion", ["gini", "entropy", "variance"])
@pytest.mark.parametrize("seed", range(300, 315))
def test_the_ranking_has_each_columns_best_with_exact_ties(seed, criterion):
    document, reference = random_case(seed, 14, criterion, columns=6)
    rows = document.data.training
    pure = len(set(reference.y)) == 1
    found = {name: None if pure else reference.best_of_column(name, rows.tolist()) for name in reference.columns}
    gains = {name: best[0] for name, best in found.items() if best}
    ranking = [candidate for candidate in rank_columns(document.data, rows) if candidate.possible]
    assert [candidate.feature for candidate in ranking] == sorted(gains, key=lambda name: -gains[name])
    for candidate in ranking:
        equals = [name for name in gains if gains[name] == gains[candidate.feature] and name != candidate.feature]
        assert list(candidate.tied_with) == equals
        splits = partitions(reference.columns[candidate.feature], rows.tolist(), reference.multiway)
        allowed = [parts for parts in splits if min(map(len, parts)) >= reference.min_leaf]
        if None not in reference.columns[candidate.feature] and gains[candidate.feature] != (criterion == "entropy"):
            assert candidate.tied_within == ([*map(reference.gain, allowed)].count(gains[candidate.feature]) > 1)
        by_hand = try_rule(document.data, rows, candidate.rule)
        assert by_hand.stump.rows.tolist() == candidate.stump.rows.tolist()
        assert by_hand.score == pytest.approx(candidate.score, abs=1e-12)


@pytest.mark.parametrize("seed", range(400, 420))
def test_gain_ratio_picks_the_greatest_ratio(seed):
    document, reference = random_case(seed, 40, "gain_ratio")
    ratios = [
        as_number(reference.gain(parts), "entropy") / entropy([len(part) for part in parts])
        for values in reference.columns.values()
        for parts in partitions(values, range(40), reference.multiway)
        if min(map(len, parts)) >= reference.min_leaf
    ]
    score = rank_columns(document.data, document.data.training)[0].score
    assert math.isclose(score * document.tree.size[0], max(ratios, default=0), abs_tol=1e-9)


@pytest.mark.parametrize("seed", range(500, 510))
def test_stepping_to_the_end_equals_growing_all(seed):
    document = random_case(seed, 60, "gini")[0]
    whole = document.grow_all().tree
    for step in range(1, whole.steps + 2):
        document = document.at(step)
        assert document.plan.steps == min(step, whole.steps)
    assert document.tree.to_json() == whole.to_json()


@pytest.mark.parametrize("criterion", ["gini", "entropy", "variance"])
def test_the_tree_is_the_same_on_any_number_of_threads(criterion, monkeypatch):
    document = random_case(7, 15_000, criterion, columns=8)[0]
    trees = set()
    for threads in ("1", "2", "5"):
        monkeypatch.setenv("SPLITLENS_THREADS", threads)
        whole = document.grow_all().tree
        trees.add(whole.to_json())
        assert document.at(40).tree.nodes["threshold"][whole.splits[:40]].tolist() == (
            whole.nodes["threshold"][whole.splits[:40]].tolist()
        )
    assert len(trees) == 1
