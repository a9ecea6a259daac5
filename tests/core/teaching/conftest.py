import numpy as np
import pandas as pd
import pytest

from splitlens.core import start

SETTINGS = [
    {},
    {"criterion": "entropy", "categories": "multiway"},
    {"criterion": "gain_ratio"},
    {"criterion": "error", "min_leaf": 3},
    {"class_weights": "balanced", "holdout": 0.2},
    {"task": "regression"},
]


@pytest.fixture(params=[(rows, each) for rows in (30, 150) for each in SETTINGS], ids=str)
def awkward(request):
    """A root with blanks, dates, and plain and ordered categories, in a small and a larger table."""
    rows, settings = request.param
    random = np.random.default_rng(rows + len(settings))
    frame = pd.DataFrame(
        {
            "size": random.integers(0, 9, rows).astype(float),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 9, rows), "D"),
            "kind": random.choice(list("abcd"), rows),
            "grade": pd.Categorical(random.choice(["low", "mid", "high"], rows), ["low", "mid", "high"], ordered=True),
        }
    ).mask(random.random((rows, 4)) < 0.15)
    return start(frame.assign(y=random.integers(0, 3, rows)), "y", max_leaves=9, **settings)
