"""Sharing growth among threads.

In each round the nodes that wait to be divided are dealt out, and every thread grows its share for the
same amount of work. Between rounds come progress and cancelling. A node's split depends on its rows
alone, so the tree is the same however the nodes are dealt.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splitlens.core.engine.kernels import state
from splitlens.core.engine.kernels.growing import grow_nodes
from splitlens.core.memory import require_memory
from splitlens.core.progress import Progress
from splitlens.core.trees.nodes import NODE, Nodes, Routes

NO_LIMIT = 2**31 - 1
# The cells that a thread divides in one round: some milliseconds of work.
_SHORTEST_ROUND, _LONGEST_ROUND = 400_000, 6_000_000
_NODES_A_ROUND = 16_384
_FIRST_BYTES = 2**26


@dataclass(frozen=True)
class Grown:
    """The top nodes first, then all that grew below them, in no fixed order.

    A node that was searched but not divided has a kind, but no finished split.
    """

    nodes: Nodes
    searches: NDArray[Any]
    counts: NDArray[np.int32]
    routes: Routes


class Worker:
    """One thread's buffers. Most are as long as the table but cost memory only where they are touched."""

    def __init__(self, task: state.Task, items: int, curve: NDArray[np.float64]) -> None:
        self.task, self._items = task, items
        rows, width = task.keys.shape[1], max(len(task.weights), 1)

        def whole(*shape: int) -> NDArray[np.int64]:
            # The spare room keeps two threads' small buffers off one cache line.
            return np.empty(math.prod(shape) + 16, np.int64)[8:-8].reshape(shape)

        self._scratch = state.Scratch(
            spill=whole(rows + 1),
            side=whole(rows // 64 + 1),
            child_of=np.empty(rows, np.int32),
            cursors=whole(items),
            centred=whole(len(task.y)),
            slot=whole(width),
            sums=whole(4, width),
            weights=whole(3, width).view(np.float64),
            prefixes=whole(state.MAX_BLOCKS + 1, width),
            bounds=whole(state.MAX_BLOCKS).view(np.float64),
            item_sums=whole(items, width),
            item_rows=whole(items),
            item_share=whole(items).view(np.float64),
            item_order=whole(items),
            item_side=whole(items),
            item_best=whole(items),
            found=whole(state.FOUND.itemsize // 8).view(state.FOUND),
            curve=curve,
        )
        self._routes = np.empty((2 * rows, 2), np.int32)
        self._out, self._used = self._output(0), 0

    def grow(self, nodes: Nodes, searches: NDArray[Any], searched: bool, budget: int, floor: float) -> Grown:
        """The given nodes, updated, and after them those grown in one round. Valid until the next round."""
        seeds = len(nodes)
        room = seeds + self._items + min(_NODES_A_ROUND, 2 * int(nodes["rows"].sum()))
        if room > len(self._out.nodes):
            self._out = self._output(room + room // 8)
        out = self._out
        _bytes(out.nodes)[: self._used] = 0
        _bytes(out.nodes)[:seeds], _bytes(out.searches)[:seeds] = _bytes(nodes), _bytes(searches)
        size, routes = grow_nodes(self.task, self._scratch, out, seeds, searched, budget, floor)
        self._used = size
        return Grown(out.nodes[:size], out.searches[:size], out.counts[:size], out.routes[:routes].copy())

    def _output(self, room: int) -> state.Output:
        counts = np.empty((room, len(self.task.weights)), np.int32)
        stack = np.empty(room, np.int32)
        return state.Output(np.zeros(room, NODE), np.empty(room, state.SEARCH), counts, self._routes, stack)


class _Collection:
    """All nodes so far, in arrays that double when full."""

    def __init__(self, tops: Nodes, searches: NDArray[Any], classes: int, most: int) -> None:
        self.nodes, self.searches, self.size, self._most = tops, searches, len(tops), most
        self.counts = np.zeros((len(tops), classes), np.int32)
        self.routes: list[Routes] = []
        self._route_count = 0

    def add(self, seeds: NDArray[Any], grown: Grown, searched: bool) -> NDArray[Any]:
        """Take in a worker's round. Returns the nodes of it that have a split and still wait for children."""
        known, start = len(seeds), self.size
        self.size += len(grown.nodes) - known
        if self.size > len(self.nodes):
            self._enlarge(start)
        ids, nodes = np.concatenate([seeds, np.arange(start, self.size)]), grown.nodes
        divided = grown.searches["divided"] != 0
        nodes["first_child"] += divided * (start - known)
        nodes["route_start"][known if searched else 0 :] += self._route_count
        for whole, part in ((self.nodes, nodes), (self.searches, grown.searches)):
            _bytes(whole)[seeds], _bytes(whole)[start : self.size] = (
                _bytes(part[:known]),
                _bytes(part[known:]),
            )
        self.counts[start : self.size] = grown.counts[known:]
        if not searched:
            self.counts[seeds] = grown.counts[:known]
        self.routes.append(grown.routes)
        self._route_count += len(grown.routes)
        return np.asarray(ids[(nodes["kind"] != 0) & ~divided])

    def floor(self, enough: int) -> float:
        """A gain such that at least `enough` steps are taken before any split with a lower bottleneck."""
        if enough >= self.size:
            return -math.inf
        searched = self.nodes["kind"][: self.size] != 0
        known, tolerances = (self.searches[name][: self.size][searched] for name in ("bottleneck", "tolerance"))
        if len(known) < enough:
            return -math.inf
        # A bottleneck may be an ancestor's gain, and so carry the rounding of a much larger node.
        return float(np.partition(known, -enough)[-enough] - 2 * tolerances.max())

    def _enlarge(self, filled: int) -> None:
        """Untouched room costs no memory, so take plenty."""
        arrays = self.nodes, self.searches, self.counts
        node_bytes = sum(array[:1].nbytes for array in arrays)
        length = min(max(2 * self.size, _FIRST_BYTES // node_bytes), self._most)
        # Putting the nodes in step order copies them twice more.
        require_memory(2 * node_bytes * self.size, "Growing this tree", "Limit its depth or its leaves.")
        self.nodes, self.searches, self.counts = (_enlarged(array[:filled], length) for array in arrays)


def _bytes(records: NDArray[Any]) -> NDArray[np.uint8]:
    """Records as rows of bytes, which numpy copies in one go and not field by field."""
    return records.view(np.uint8).reshape(len(records), records.itemsize)


def _enlarged(array: NDArray[Any], length: int) -> NDArray[Any]:
    larger = np.empty((length, *array.shape[1:]), array.dtype)
    larger.view(np.uint8).ravel()[: array.nbytes] = array.view(np.uint8).ravel()
    return larger


def grow_in_rounds(
    workers: list[Worker], tops: Nodes, searches: NDArray[Any], enough: int, progress: Progress
) -> Grown:
    """Grow below `tops` until nothing is left to divide, or the first `enough` steps surely are."""
    columns, rows = workers[0].task.keys.shape
    grown = _Collection(tops, searches, len(workers[0].task.weights), 2 * rows)
    waiting, searched, floor, work_left = np.arange(len(tops)), False, -math.inf, 0.0
    round_rows = max(min(max(rows * columns, _SHORTEST_ROUND), _LONGEST_ROUND) // columns, 1)
    with ThreadPoolExecutor(len(workers), "splitlens") as pool:
        while len(waiting):
            sizes = grown.nodes["rows"][waiting]
            # Dividing a node all the way takes about rows * log(rows).
            left = float(sizes @ np.log2(sizes + 1.0))
            work_left = work_left or left
            progress.report(1 - min(left / work_left, 1))
            order = np.argsort(sizes if enough == NO_LIMIT else grown.searches["bottleneck"][waiting])[::-1]
            hands = [waiting[order[turn :: len(workers)][::-1]] for turn in range(len(workers))]
            hands = [hand for hand in hands if len(hand)]
            budget = max(round_rows, int(sizes.max()))
            if len(hands) < len(workers) or enough < grown.size:
                # Come back soon: another thread is idle, or the floor is about to rise.
                budget = max(_SHORTEST_ROUND // 4 // columns, int(sizes.max()) * 3 // 4)
            calls = [(grown.nodes.take(hand), grown.searches.take(hand), searched, budget, floor) for hand in hands]
            others = [pool.submit(w.grow, *call) for w, call in zip(workers[1:], calls[1:], strict=False)]
            results = [workers[0].grow(*calls[0]), *(other.result() for other in others)]
            waiting = np.concatenate([grown.add(*pair, searched) for pair in zip(hands, results, strict=True)])
            searched, floor = True, grown.floor(enough)
            if floor > -math.inf:
                waiting = waiting[grown.searches["bottleneck"][waiting] >= floor]
    size = grown.size
    return Grown(grown.nodes[:size], grown.searches[:size], grown.counts[:size], np.concatenate(grown.routes))
