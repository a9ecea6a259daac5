"""How long work reports its progress and learns that it was cancelled."""

from splitlens.core.errors import Cancelled


class Progress:
    """Shared by a worker, which calls `report` often, and a watcher on any thread, which reads and cancels."""

    def __init__(self) -> None:
        self.fraction = 0.0
        self.cancelled = False

    def report(self, fraction: float) -> None:
        """Record the share of the work done. Raises `Cancelled` once the work is no longer wanted."""
        self.fraction = fraction
        self.check()

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def cancel(self) -> None:
        self.cancelled = True

    def part(self, start: float, stop: float) -> "Progress":
        """The progress of one stage, whose 0 to 1 covers `start` to `stop` of the whole."""
        return _Part(self, start, stop)


class _Part(Progress):
    def __init__(self, whole: Progress, start: float, stop: float) -> None:
        super().__init__()
        self._whole, self._start, self._stop = whole, start, stop

    def report(self, fraction: float) -> None:
        self._whole.report(self._start + fraction * (self._stop - self._start))

    def check(self) -> None:
        self._whole.check()
