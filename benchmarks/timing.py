"""What every benchmark shares: the tables, the clock and the printed rows."""

import time
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification


@lru_cache(maxsize=2)
def classification(rows: int, classes: int = 2, columns: int = 20, seed: int = 0) -> pd.DataFrame:
    """Features x0, x1, ... and the target y. Half of twenty columns matter, and 5% of labels are redrawn."""
    x, y = make_classification(rows, columns, n_informative=10, n_classes=classes, flip_y=0.05, random_state=seed)
    return pd.DataFrame(np.asfortranarray(x), columns=[f"x{i}" for i in range(columns)]).assign(y=y)


def seconds(work: Callable[[], object], budget: float = 3.0) -> float:
    """The best of up to seven runs, stopping once `budget` seconds are spent."""
    times: list[float] = []
    while len(times) < 7 and sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    line(*columns)
    line(*["---"] * len(columns))


def line(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def ratio(case: str, peer: float, ours: float, target: float | None = None) -> None:
    verdict = "" if target is None else f"{target:g}x, {'met' if peer / ours >= target else 'missed'}"
    line(case, peer, ours, f"{peer / ours:.{0 if peer / ours >= 10 else 1}f}x", verdict)
