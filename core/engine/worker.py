"""One thread's side of growing: its buffers, and its calls to the kernel."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splitlens.core.engine.kernels import state
from splitlens.core.engine.kernels.growing import Turn, grow_nodes
from splitlens.core.trees.nodes import Nodes, Routes


class Worker:
    """Most buffers are as long as the table, but cost memory only where they are touched."""

    def __init__(self, task: state.Task, items: int, curve: NDArray[np.float64]) -> None:
        self._task = task
        #: The nodes that are this worker's to fill.
        self.size = self.room = 0
        rows, width = task.rows, max(task.classes, 1)
        self._found = _buffer(state.FOUND.itemsize // 8).view(state.FOUND)
        self._scratch = state.Scratch(
            stack=_buffer(rows),
            routes=np.empty((2 * rows, 2), np.int32),
            spill=_buffer(rows + 1),
            side=_buffer(rows // 64 + 1),
            child_of=np.empty(rows, np.int32),
            centred=_buffer(len(task.y)),
            prefixes=_buffer((state.MAX_BLOCKS + 1) * width),
            bounds=_buffer(state.MAX_BLOCKS).view(np.float64),
            item_sums=_buffer(items * width),
            item_share=_buffer(items).view(np.float64),
            curve=curve,
            curve_positions=len(curve),
            **{name: _buffer(width) for name in ("slot", "labels", "total", "blanks", "first")},
            **{name: _buffer(width).view(np.float64) for name in ("weights", "weight_logs", "shares")},
            **{
                name: _buffer(items)
                for name in ("sizes", "cursors", "item_rows", "item_order", "item_side", "item_best")
            },
        )

    def search(self, nodes: Nodes, searches: NDArray[Any], tops: slice) -> tuple[NDArray[Any], Routes]:
        """Search these top nodes. Returns those that have a split, and their routes."""
        return self._call(nodes, searches, Turn(tops.start, tops.stop, tops.stop, 0, 0, -math.inf))[1:]

    def grow(
        self, nodes: Nodes, searches: NDArray[Any], hand: NDArray[Any], budget: int, floor: float
    ) -> tuple[NDArray[Any], Routes]:
        """Grow below the nodes of `hand`, the last first. Returns the nodes that wait, and the new nodes' routes."""
        self._scratch.stack[: len(hand)] = hand
        turn = Turn(self.size, self.size, self.room, len(hand), budget, floor)
        self.size, waiting, routes = self._call(nodes, searches, turn)
        return waiting, routes

    def _call(self, nodes: Nodes, searches: NDArray[Any], turn: Turn) -> tuple[int, NDArray[Any], Routes]:
        size, waiting, routes = grow_nodes(self._task, self._scratch, self._found, nodes, searches, turn)
        return size, self._scratch.stack[:waiting].copy(), self._scratch.routes[:routes].copy()


def _buffer(length: int) -> NDArray[np.int64]:
    # The spare room keeps two threads' small buffers off one cache line.
    return np.empty(length + 16, np.int64)[8:-8]
