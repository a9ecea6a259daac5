import json

import numpy as np
import pandas as pd
import pytest

from splitlens.core import start
from splitlens.core.document import Document
from splitlens.core.pruning.merging import merge_leaves
from splitlens.core.trees.json_reader import tree_from_data
from splitlens.core.trees.nodes import SplitKind
from splitlens.core.trees.rule import Rule


def table(seed, categories="abcde"):
    random = np.random.default_rng(seed)
    columns = {name: random.choice([*categories, None], 300) for name in "pqr"}
    return pd.DataFrame(columns).assign(x=random.random(300), y=random.choice(3, 300, p=[0.6, 0.3, 0.1]))


@pytest.mark.filterwarnings("ignore::splitlens.core.SplitlensNotice")
@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("categories", ["binary", "multiway"])
@pytest.mark.parametrize("seed", range(3))
def test_merging_changes_no_prediction_and_leaves_no_twins(seed, categories, task):
    frame, other = table(seed), table(99, "abcdez")
    before = start(frame, "y", categories=categories, task=task, max_depth=3).grow_all()
    after = merge_leaves(before)
    tree = tree_from_data(json.loads(after.tree.to_json()))
    assert task == "regression" or len(tree) < len(before.tree)
    np.testing.assert_array_equal(tree.predict(other), before.tree.predict(other))
    assert (np.bincount(tree.leaves(frame), minlength=len(tree)) == tree.rows * tree.is_leaf).all()
    assert tree.errors[tree.is_leaf].sum() == pytest.approx(before.tree.errors[before.tree.is_leaf].sum())
    for node in tree.splits:
        answers = [tree.prediction[child] for child in tree.children(node) if tree.is_leaf[child]]
        assert len(set(answers)) == len(answers)
    assert merge_leaves(after) is after
    assert merge_leaves(Document.of_tree(before.tree)).tree.to_json() == after.tree.to_json()


def test_a_hand_made_split_and_a_named_leaf_stay():
    frame = pd.DataFrame({"x": range(8), "y": list("aaabaaaa")})
    automatic = start(frame, "y").at(1)
    assert len(merge_leaves(automatic).tree) == 1
    for document in (automatic.annotate(1, "Low"), automatic.split(0, Rule("x", SplitKind.THRESHOLD, 5))):
        assert merge_leaves(document) is document
