"""Telling whether work has changed since it was saved, and whether the change was made by hand."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from splitlens.core.document import Document
from splitlens.core.settings import Settings
from splitlens.core.table import Table
from splitlens.core.trees.nodes import SplitKind, Stop, spans
from splitlens.core.trees.tree import Ids, Tree


@dataclass(frozen=True)
class Fingerprint:
    """Equal for work that would be saved the same, however many of the coming steps are known."""

    table: Table | None = None
    settings: Settings | None = None
    shown: bytes = b""
    #: Empty where nothing in the tree was done by hand.
    by_hand: bytes = b""
    colours: Mapping[int, str] = field(default_factory=dict)

    @classmethod
    def of(cls, document: Document, colours: Mapping[int, str]) -> "Fingerprint":
        plan, by_hand = document.plan, b""
        pruned = _pruned(plan)
        if plan.hand_made or not np.isin(pruned, plan.splits[: document.step]).all():
            by_hand = (
                splits_digest(plan, last_hand_step(plan)) + pruned.tobytes() + repr(sorted(plan.notes.items())).encode()
            )
        return cls(held_table(document), document.settings, splits_digest(plan, document.step), by_hand, dict(colours))

    @property
    def typed(self) -> bool:
        return self.table is not None and self.table.typed

    def hand_work_since(self, saved: "Fingerprint") -> bool:
        """Whether closing would lose what stepping cannot bring back."""
        return (self.typed and self.table is not saved.table) or self.by_hand not in (b"", saved.by_hand)


def held_table(document: Document) -> Table | None:
    """The table that the tree grew on or, for a tree opened alone, the one it is being tried on."""
    dataset = document.dataset or document.trial
    return dataset.table if dataset else None


def last_hand_step(plan: Tree) -> int:
    """The step by which every hand-made split, note and pruned node is showing."""
    steps, marked = plan.nodes["step"], np.array([*plan.notes, *_pruned(plan).tolist()], dtype=np.intp)
    parents = plan.nodes["parent"][marked[marked > 0]]
    return int(max(steps[plan.nodes["manual"]].max(initial=0), steps[parents].max(initial=0)))


def _pruned(plan: Tree) -> Ids:
    return np.flatnonzero(plan.nodes["stop"] == Stop.PRUNED)


def splits_digest(plan: Tree, steps: int) -> bytes:
    """Of the first so many splits."""
    splits, nodes = plan.splits[:steps], plan.nodes
    routes = plan.routes[spans(nodes["route_start"][splits], nodes["route_count"][splits])]
    thresholds = np.where(nodes["kind"][splits] == SplitKind.THRESHOLD, nodes["threshold"][splits], 0)
    parts = [splits, routes, thresholds, *(nodes[name][splits] for name in ("feature", "kind", "missing", "manual"))]
    return hashlib.sha256(b"".join(part.tobytes() for part in parts)).digest()
