import numpy as np
import pandas as pd
import pytest

from splitlens.core import SplitlensError, grow, start


def test_changing_the_frame_afterwards_leaves_the_work_alone():
    frame = pd.DataFrame({"x": np.arange(4.0), "y": list("aabb")})
    document = start(frame, "y")
    frame.loc[0, "x"] = 100
    assert document.grow_all().tree.rule(0).threshold == 1.5


def test_a_misspelt_column_gets_a_suggestion():
    with pytest.raises(SplitlensError, match="Did you mean 'Churn'"):
        grow(pd.DataFrame({"x": [1, 2], "Churn": ["a", "b"]}), "churn")
