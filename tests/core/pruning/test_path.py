import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_regression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from splitlens.core import grow, start
from splitlens.core.pruning.path import pruning_path


def impurity_cost(tree):
    return tree.size * tree.impurity / tree.size[0]


def test_regression_alphas_and_costs_are_scikit_learns():
    x, y = make_regression(400, 4, noise=20, random_state=0)
    x = x.astype(np.float32)
    tree = grow(pd.DataFrame(x).add_prefix("x").assign(y=y), "y")
    path = pruning_path(tree, tree.errors / 400)
    theirs = DecisionTreeRegressor().cost_complexity_pruning_path(x, y)
    np.testing.assert_allclose(path.alphas, theirs.ccp_alphas, atol=1e-9)
    np.testing.assert_allclose(path.leaf_sums(tree.errors / 400), theirs.impurities, atol=1e-9)


@pytest.mark.parametrize("weights", [None, "balanced"])
def test_class_alphas_are_scikit_learns(weights):
    # One column, and a floor on the leaves, leave the two libraries no ties to break differently.
    random = np.random.default_rng(3)
    x = random.permutation(2000)[:, None]
    y = (np.sin(x[:, 0] / 90) + random.normal(size=2000) > 0.5).astype(int)
    tree = grow(pd.DataFrame({"x": x[:, 0], "y": y}), "y", min_leaf=25, class_weights=weights)
    model = DecisionTreeClassifier(min_samples_leaf=25, class_weight=weights)
    theirs = np.unique(model.cost_complexity_pruning_path(x, y).ccp_alphas.round(12))
    np.testing.assert_allclose(pruning_path(tree, impurity_cost(tree)).alphas, theirs, atol=1e-11)


def least_cost(tree, cost, alpha):
    """(cost + alpha × leaves, leaves) of the best subtree, by trying both choices at every node."""
    best = {}
    for node in reversed(range(len(tree))):
        choices = [(cost[node] + alpha, 1)]
        if not tree.is_leaf[node]:
            choices.append(tuple(np.sum([best[child] for child in tree.children(node)], axis=0)))
        best[node] = min(choices, key=lambda choice: (round(choice[0], 9), choice[1]))
    return best[0]


@pytest.mark.parametrize("seed", range(6))
def test_each_subtree_is_the_smallest_of_least_cost_at_its_price(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({name: random.choice(list("abcd"), 150) for name in "pqry"}).assign(x=random.random(150))
    tree = grow(frame, "y", categories=("binary", "multiway")[seed % 2], min_leaf=1 + seed // 2)
    path = pruning_path(tree, tree.errors)
    for alpha, leaves, errors in zip(path.alphas, path.leaf_counts, path.leaf_sums(tree.errors), strict=True):
        subtree = path.subtree(alpha)
        assert (subtree.leaf_count, subtree.errors[subtree.is_leaf].sum()) == (leaves, errors)
        assert least_cost(tree, tree.errors, alpha) == pytest.approx((errors + alpha * leaves, leaves))
    for alpha, leaves in zip(path.alphas[1:], path.leaf_counts, strict=False):
        assert least_cost(tree, tree.errors, alpha - 1e-5)[1] == leaves
    assert path.leaf_counts[-1] == 1


def test_a_very_deep_tree_and_a_lone_root():
    frame = pd.DataFrame({"x": range(3000), "y": np.arange(3000) % 2})
    deep, root = grow(frame, "y"), start(frame, "y").tree
    assert pruning_path(deep, deep.errors).leaf_counts[[0, -1]].tolist() == [3000, 1]
    assert pruning_path(root, root.errors).leaf_counts.tolist() == [1]
