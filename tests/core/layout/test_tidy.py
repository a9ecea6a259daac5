from itertools import pairwise

import numpy as np
import pytest

from splitlens.core.layout.tidy import tidy_columns


def random_parents(seed):
    """Level by level, as a diagram lists its cards."""
    random, parents, levels = np.random.default_rng(seed), [-1], [0]
    for node, level in enumerate(levels):
        width = int(random.choice([0, 0, 2, 2, 3, 5])) if node else 2
        if len(parents) < 150:
            parents += [node] * width
            levels += [level + 1] * width
    return parents, levels


@pytest.mark.parametrize("seed", range(30))
def test_cards_keep_their_order_never_overlap_and_centre_their_parents(seed):
    parents, levels = random_parents(seed)
    columns = tidy_columns(parents)
    for one, other in pairwise(range(len(parents))):
        assert levels[one] != levels[other] or columns[other] - columns[one] >= 1 - 1e-9
    for parent in set(parents[1:]):
        children = [columns[node] for node in range(len(parents)) if parents[node] == parent]
        assert columns[parent] == pytest.approx((children[0] + children[-1]) / 2)


def test_a_subtree_tucks_in_beneath_a_leaf():
    assert tidy_columns([-1, 0, 0, 2, 2]) == [0, -0.5, 0.5, 0, 1]
