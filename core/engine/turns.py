"""Sharing growth among threads.

Each thread takes a share of the nodes that wait to be divided, grows them for a turn of some milliseconds, and puts
back what still waits. Between turns come progress and cancelling. A node's split depends on its rows alone, so the
tree is the same however the nodes are shared.
"""

import math
import threading
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splitlens.core.engine.kernels import state
from splitlens.core.engine.worker import Worker
from splitlens.core.memory import physical_memory, require_memory
from splitlens.core.progress import Progress
from splitlens.core.threads import WORTH_THREADS, side_by_side
from splitlens.core.trees.nodes import NO_ROUTES, NODE, Nodes, Routes, new_nodes

NO_LIMIT = 2**31 - 1
# The cells that a thread divides in one turn.
_SHORTEST_TURN, _LONGEST_TURN = 150_000, 6_000_000
_NODES_A_TURN = 4_096

Ids = NDArray[np.int64]


@dataclass(frozen=True)
class Grown:
    """The top nodes first, then all that grew below them, in no fixed order and with some unused ones between.

    A node that was searched but not divided has a kind, but no finished split.
    """

    nodes: Nodes
    searches: NDArray[Any]
    counts: NDArray[np.int32]
    routes: Routes


class Nursery:
    """Room for all the nodes that may grow, given out a stretch at a time. Untouched room costs no memory."""

    def __init__(
        self, sizes: NDArray[Any], depths: NDArray[Any] | int, classes: int, widest: int, threads: int
    ) -> None:
        """The top nodes hold `sizes` rows each. A split has at most `widest` children."""
        self.tops = self._given = len(sizes)
        self._widest, most = widest, 2 * int(sizes.sum())
        self._stretch = min(_NODES_A_TURN, most) + 4 * widest
        self._node_bytes = NODE.itemsize + state.SEARCH.itemsize + 4 * classes
        # Up to a quarter of each stretch is left unused. `provide` refuses to go on before half of memory is used.
        length = min(most * 4 // 3, physical_memory() // 2 // self._node_bytes) + (threads + 1) * self._stretch
        self.nodes, self.searches = np.empty(length, NODE), np.empty(length, state.SEARCH)
        self.counts = np.empty((length, classes), np.int32)
        self._clear(slice(self.tops))
        tops, searches = self.nodes[: self.tops], self.searches[: self.tops]
        tops[:] = new_nodes(self.tops)
        tops["rows"], tops["depth"] = sizes, depths
        searches["start"], searches["bottleneck"] = np.cumsum(sizes) - sizes, math.inf
        self._routes: list[Routes] = []
        self._route_count = 0

    def provide(self, worker: Worker) -> None:
        """See that the worker has room for another split."""
        if worker.room - worker.size < self._widest:
            worker.size, worker.room = self._given, self._given + self._stretch
            self._given = worker.room
            # Putting the nodes in step order copies them twice more.
            require_memory(2 * self._node_bytes * self._given, "Growing this tree", "Limit its depth or its leaves.")
            self._clear(slice(worker.size, worker.room))

    def add_routes(self, owners: slice, routes: Routes) -> None:
        if len(routes):
            self.nodes["route_start"][owners] += self._route_count
            self._routes.append(routes)
            self._route_count += len(routes)

    def grown(self, workers: list[Worker]) -> Grown:
        used = slice(max(self.tops, *(worker.size for worker in workers)))
        routes = np.concatenate([NO_ROUTES, *self._routes])
        return Grown(self.nodes[used], self.searches[used], self.counts[used], routes)

    def _clear(self, stretch: slice) -> None:
        self.nodes[stretch].view(np.uint8)[:] = self.searches[stretch].view(np.uint8)[:] = 0


class Turns:
    """Grows below the nursery's top nodes until nothing is left to divide, or the first `enough` steps surely are."""

    def __init__(self, nursery: Nursery, workers: list[Worker], columns: int, enough: int, progress: Progress) -> None:
        self._nursery, self._workers, self._columns = nursery, workers, columns
        self._enough, self._progress = enough, progress
        self._rows, self._bottlenecks = nursery.nodes["rows"], nursery.searches["bottleneck"]
        self._changed = threading.Condition()
        self._waiting: Ids = np.empty(0, np.int64)
        self._busy, self._failed, self._work_left, self._whole = 0, False, 0.0, 0.0
        #: The greatest bottlenecks so far. At least `enough` steps come before any split with one below the floor.
        self._greatest, self._floor, self._tolerance = np.empty(0), -math.inf, 0.0

    def run(self) -> Grown:
        nursery, workers = self._nursery, self._workers
        starts, shares = nursery.searches["start"][: nursery.tops], np.arange(len(workers))
        bounds = [*np.searchsorted(starts, shares * starts[-1] / len(workers)).tolist(), nursery.tops]
        slices = [slice(start, stop) for start, stop in pairwise(bounds)]
        found = side_by_side(
            lambda share: workers[share].search(nursery.nodes, nursery.searches, slices[share]),
            range(len(workers)),
            int(starts[-1]) * self._columns,
        )
        # A bottleneck may be an ancestor's gain, and so carry the rounding of the largest node.
        self._tolerance = float(nursery.searches["tolerance"][: nursery.tops].max())
        for tops, (waiting, routes) in zip(slices, found, strict=True):
            self._put_back(tops, waiting, routes)
        self._whole = self._work_left
        side_by_side(self._serve, workers, WORTH_THREADS)
        return nursery.grown(workers)

    def _serve(self, worker: Worker) -> None:
        try:
            while len(hand := self._take(worker)):
                start = worker.size
                grown = worker.grow(self._nursery.nodes, self._nursery.searches, hand, self._budget(hand), self._floor)
                with self._changed:
                    self._busy, self._work_left = self._busy - 1, self._work_left - self._work(hand)
                    self._put_back(slice(start, worker.size), *grown)
                    self._changed.notify_all()
        except BaseException:
            with self._changed:
                self._failed = True
                self._changed.notify_all()
            raise

    def _take(self, worker: Worker) -> Ids:
        """A fair share of the waiting nodes, the most urgent last. None once growth is over."""
        with self._changed:
            self._changed.wait_for(lambda: len(self._waiting) or not self._busy or self._failed)
            if self._failed or not len(self._waiting):
                return self._waiting[:0]
            self._progress.report(min(max(1 - self._work_left / self._whole, 0), 1))
            self._nursery.provide(worker)
            urgency = self._rows if self._enough == NO_LIMIT else self._bottlenecks
            ordered = self._waiting[np.argsort(urgency[self._waiting])]
            taken = np.arange(len(ordered))[::-1] % (len(self._workers) - self._busy) == 0
            self._waiting, self._busy = ordered[~taken], self._busy + 1
            return np.asarray(ordered[taken])

    def _budget(self, hand: Ids) -> int:
        """The rows to divide in one turn: fewer where another thread may run out of work, or the floor may rise."""
        hurried = self._busy < len(self._workers) or self._floor > -math.inf or self._enough < _NODES_A_TURN
        cells = int(self._rows[hand].sum()) * self._columns if len(self._workers) > 1 else _LONGEST_TURN
        return max(min(0 if hurried else cells, _LONGEST_TURN), _SHORTEST_TURN) // self._columns + 1

    def _put_back(self, new: slice, waiting: Ids, routes: Routes) -> None:
        self._nursery.add_routes(new, routes)
        self._waiting = np.concatenate([self._waiting, waiting])
        self._work_left += self._work(waiting)
        if self._enough < NO_LIMIT:
            splittable = self._nursery.nodes["kind"][new] != 0
            self._greatest = np.concatenate([self._greatest, self._bottlenecks[new][splittable]])
            if len(self._greatest) >= self._enough:
                self._greatest = np.partition(self._greatest, -self._enough)[-self._enough :]
                self._floor = float(self._greatest[0]) - 2 * self._tolerance
                hopeful = self._bottlenecks[self._waiting] >= self._floor
                self._work_left -= self._work(self._waiting[~hopeful])
                self._waiting = self._waiting[hopeful]

    def _work(self, nodes: Ids) -> float:
        """Dividing a node all the way takes about rows * log(rows)."""
        rows = self._rows[nodes]
        return float(rows @ np.log2(rows + 1.0))
