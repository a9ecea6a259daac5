import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from splitlens.core import grow
from splitlens.core.inspection.importance import importance


@pytest.mark.parametrize(
    ("model", "settings"),
    [
        (DecisionTreeClassifier(), {}),
        (DecisionTreeClassifier(criterion="entropy"), {"criterion": "entropy"}),
        (DecisionTreeClassifier(class_weight="balanced"), {"class_weights": "balanced"}),
        (DecisionTreeRegressor(), {"task": "regression"}),
    ],
)
def test_agrees_with_scikit_learn(model, settings):
    rng = np.random.default_rng(3)
    features = pd.DataFrame(rng.normal(size=(2000, 4)).astype(np.float32), columns=list("abcd"))
    signal = features["a"] + features["b"] * features["c"] + rng.normal(size=2000)
    target = signal if "task" in settings else np.digitize(signal, [0, 1.5])
    tree = grow(features.assign(t=target), "t", max_depth=3, min_leaf=40, **settings)
    expected = model.set_params(max_depth=3, min_samples_leaf=40).fit(features, target).feature_importances_
    np.testing.assert_allclose(importance(tree), expected, atol=1e-9)


def test_a_split_that_removes_nothing_gives_no_share():
    xor = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "t": list("nyyn")})
    assert importance(grow(xor, "t", max_depth=1)).tolist() == [0, 0]
    assert importance(grow(xor, "t")).tolist() == [0, 1]
