"""The thread pool on which kernels and other work that releases the interpreter lock run side by side."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from splitlens.core.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

# Below this many cells, starting threads costs more than it saves.
WORTH_THREADS = 100_000


def thread_count() -> int:
    """The cores this process may use, unless SPLITLENS_THREADS names another number."""
    chosen = os.environ.get("SPLITLENS_THREADS", "")
    if chosen.isdecimal() and int(chosen) > 0:
        return int(chosen)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def side_by_side(
    work: Callable[[Item], Result], items: Sequence[Item], cells: int, progress: Progress | None = None
) -> list[Result]:
    """`work` for each item, in order, on threads when the job's total of `cells` is worth it."""
    progress = progress or Progress()

    def checked(position: int) -> Result:
        progress.report(position / len(items))
        return work(items[position])

    if cells < WORTH_THREADS or thread_count() == 1:
        return [checked(position) for position in range(len(items))]
    with ThreadPoolExecutor(thread_count(), "splitlens") as pool:
        return list(pool.map(checked, range(len(items))))
