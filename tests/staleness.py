"""What each visible panel shows, set against the store, once the window has settled."""

import traceback

import numpy as np
from PySide6.QtWidgets import QLabel, QPushButton, QTreeView, QWidget

from splitlens.core.formatting import count_text
from splitlens.core.inspection.working import working
from splitlens.core.trees.words import summary_text
from splitlens.gui.panels.history import HistoryTab
from splitlens.gui.panels.outline import Outline, OutlineModel
from splitlens.gui.panels.rows import RowsTab
from splitlens.gui.panels.rules import RulesPanel


def stale_panels(window):
    """The panels and controls that disagree with the store, each with the check that it fails."""
    store, commands, stale = window.store, window.commands, {}
    for widget in window.findChildren(QWidget):
        if not widget.isVisible():
            continue
        name = widget.objectName() or type(widget).__name__
        if isinstance(widget, QPushButton) and name in commands.table:
            if widget.isEnabled() != bool(commands.table[name].enabled()):
                stale[name] = "is enabled when its command is not, or the reverse"
        elif store.document and (check := _CHECKS.get(type(widget)) or _CHECKS.get(name)):
            try:
                check(widget, store)
            except AssertionError as error:
                stale[name] = traceback.extract_tb(error.__traceback__)[-1].line
    for id, action in commands.actions.items():
        if action.shortcuts() and action.isEnabled() != bool(commands.table[id].enabled()):
            stale[f"the key of {id}"] = "is enabled when its command is not, or the reverse"
    if store.work and store.work.name not in window.windowTitle():
        stale["title"] = "names other work"
    return stale


def _same(one, other):
    """A longer plan gives the tree showing another object, which panels need not notice."""

    def facts(tree):
        return tree.problem, tree.notes, tree.rows.tolist(), tree.nodes[tree.splits][["feature", "threshold"]].tolist()

    return one is not None and facts(one) == facts(other)


def _texts(widget):
    return [label.text() for label in widget.findChildren(QLabel) if label.isVisible()]


def _tree_view(view, store):
    assert view.scene and _same(view.scene.tree, store.document.tree)
    assert view.drawing.diagram.tree is view.scene.tree
    assert view.scene.selected == store.selection.node
    assert store.selection.node in view.drawing.diagram.positions
    assert view.marks.selected == view.drawing.diagram.positions[store.selection.node]


def _canvas(view, store):
    _tree_view(view, store)
    assert view.scene.held_out is store.held_out
    assert list(view.scene.trace) == store.selection.trace
    assert bool(view.scene.preview) == bool(store.selection.preview)


def _outline(outline, store):
    assert outline.findChild(OutlineModel).tree is store.document.tree
    assert outline.findChild(QTreeView).currentIndex().internalId() == store.selection.node


def _summary(widget, store):
    rows = count_text(int(store.document.tree.rows[store.selection.node]), "row")
    assert any(text.startswith(f"{rows} · ") for text in _texts(widget))


def _candidate(widget, store):
    assert widget.distribution is not None
    assert np.array_equal(np.sort(widget.distribution.study.rows), np.sort(store.document.rows(store.selection.node)))


def _working(widget, store):
    assert f"= {working(store.document.tree, store.selection.node)[0].result}" in _texts(widget)


def _rows(tab, store):
    if store.has_rows and not tab.findChild(QWidget, "rows.back").isVisible():
        held = store.held_out.rows[store.selection.node] if store.held_out else 0
        assert _texts(tab)[0].startswith(count_text(int(store.document.tree.rows[store.selection.node] + held), "row"))


def _rules(panel, store):
    assert _same(panel.model.tree, store.document.tree)


def _history(tab, store):
    history = store.work.history
    assert (tab.model.lines, tab.view.currentIndex().row()) == (len(history.entries), history.position)


def _status(label, store):
    tree = store.document.tree
    assert not label.text() or label.text().startswith(f"Step {tree.steps:,} · {summary_text(tree)}")


_CHECKS = {
    "canvas": _canvas,
    "compare.left": _tree_view,
    "node-summary": _summary,
    "candidate": _candidate,
    "working": _working,
    "summary": _status,
    Outline: _outline,
    RowsTab: _rows,
    RulesPanel: _rules,
    HistoryTab: _history,
}
