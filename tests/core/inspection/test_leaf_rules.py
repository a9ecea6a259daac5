import numpy as np
import pandas as pd
import pytest

from splitlens.core import grow
from splitlens.core.inspection.leaf_rules import leaf_rule, leaves_in_order
from splitlens.core.samples import samples


@pytest.mark.parametrize("categories", ["binary", "multiway"])
def test_leaves_run_from_left_to_right(categories):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.random(300), "k": rng.choice(list("pqrs"), 300), "t": rng.choice(list("ab"), 300)})
    tree = grow(frame, "t", categories=categories)
    by_path = sorted(np.flatnonzero(tree.is_leaf), key=lambda leaf: [tree.branch(node) for node in tree.path(leaf)[1:]])
    assert leaves_in_order(tree).tolist() == by_path


def test_a_rule_has_its_support_and_purity():
    document = samples()["fifteen-rows"].start()
    assert leaf_rule(document.tree, 0) == "For all rows, Target is 1 (15 rows, 60% pure)"
    assert leaf_rule(document.split(0, "Age <= 68").tree, 1) == "If Age ≤ 68, then Target is 1 (11 rows, 73% pure)"
