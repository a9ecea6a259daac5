"""A table's training rows as points in the plane of two numeric columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from splitlens.core.criteria import Floats
from splitlens.core.dataset import Dataset, Rows
from splitlens.core.regions import Axes

_MARGIN = 0.04


@dataclass(frozen=True, eq=False)
class Density:
    """Rows gathered in the cells of a grid, as [up, across]."""

    rows: NDArray[Any]
    #: The cell's commonest class, or its mean.
    target: NDArray[Any]


@dataclass(frozen=True, eq=False)
class Scatter:
    dataset: Dataset
    axes: Axes
    #: The corners of a frame a little larger than the rows need.
    low: Floats
    high: Floats
    #: For every row of the table, its place in the frame from 0 to 1, as [axis, row]; NaN for a blank.
    places: NDArray[np.float32]
    #: The training rows that have both values.
    rows: Rows

    @property
    def undrawn(self) -> int:
        return len(self.dataset.training) - len(self.rows)

    def place(self, points: ArrayLike) -> Floats:
        """Values, with the axis last, as places within the frame."""
        return np.clip((np.asarray(points) - self.low) / (self.high - self.low), 0, 1)

    def grid(self, axis: int, cells: int) -> Floats:
        """The values at the middles of so many cells."""
        return np.asarray(self.low[axis] + (np.arange(cells) + 0.5) / cells * (self.high[axis] - self.low[axis]))

    def drawn(self, rows: Rows) -> Rows:
        return rows[np.isfinite(self.places[0, rows] + self.places[1, rows])] if self.undrawn else rows

    def nearest(self, point: ArrayLike, size: tuple[float, float], reach: float) -> int | None:
        """The row within `reach` of a point that is nearest to it, when the frame is drawn at `size`."""
        across, up = self.place(point).astype(np.float32)
        distance = np.hypot((self.places[0, self.rows] - across) * size[0], (self.places[1, self.rows] - up) * size[1])
        return int(self.rows[distance.argmin()]) if len(distance) and distance.min() <= reach else None

    def density(self, rows: Rows, width: int, height: int) -> Density:
        """Of rows that are drawn."""
        across, up = (
            np.minimum((self.places[axis].take(rows) * cells).astype(np.int32), cells - 1)
            for axis, cells in enumerate((width, height))
        )
        cells, y, classes = up * width + across, self.dataset.y.take(rows), len(self.dataset.problem.classes)
        counts = np.bincount(cells, minlength=width * height)
        if classes:
            pairs, votes = np.unique(cells * classes + y, return_counts=True)
            ballots = np.zeros(width * height, np.int64)
            # The votes rank first and the class second, so that the largest ballot names the winner.
            np.maximum.at(ballots, pairs // classes, votes * classes + (classes - 1 - pairs % classes))
            target = classes - 1 - ballots % classes
        else:
            target = np.bincount(cells, y, width * height) / np.maximum(counts, 1)  # type: ignore[assignment]
        return Density(counts.reshape(height, width), target.reshape(height, width))


def scatter_rows(dataset: Dataset, axes: Axes) -> Scatter:
    low, high, places = np.zeros(2), np.ones(2), np.empty((2, dataset.table.rows), np.float32)
    for axis, name in enumerate(axes):
        values = dataset.column(name).values
        finite = values[np.isfinite(values)]
        if len(finite):
            least, most = finite.min(), finite.max()
            margin = _MARGIN * (most - least) or max(0.5, abs(most) * _MARGIN)
            low[axis], high[axis] = least - margin, most + margin
        places[axis] = (values - low[axis]) / (high[axis] - low[axis])
    rows = dataset.training[np.isfinite(places.sum(axis=0))[dataset.training]]
    return Scatter(dataset, axes, low, high, places, rows)
