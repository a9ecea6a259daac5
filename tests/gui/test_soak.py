import gc
import weakref

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from random_user import RandomUser, write_files
from staleness import stale_panels


@pytest.mark.parametrize("seed", [1, 2])
def test_random_actions_raise_nothing_and_leave_no_panel_stale(app, monkeypatch, tmp_path, seed):
    user = RandomUser(app, monkeypatch, tmp_path, seed, rows=3_000)
    while user.actions < 100:
        user.act()
    assert not user.faults, "\n".join(f"{fault}\n{cause}" for fault, cause in user.faults.items())


@pytest.mark.parametrize(
    ("sample", "command", "panels"),
    [
        ("penguins", "tab.rules", {"canvas", "summary", "RulesPanel"}),
        ("penguins", "tab.progress", {"Impurity by step", "Error by step", "Regions"}),
        ("play-tennis", "tab.progress", {"Importance"}),
        ("penguins", "tab.evaluate", {"EvaluationTab"}),
        ("penguins", "tab.prune", {"prune.curve"}),
        ("penguins", "tab.try", {"CasePanel"}),
        ("penguins", "view.compare", {"ComparePage", "compare.left"}),
        ("penguins", "data.view", {"DataPage"}),
    ],
)
def test_a_panel_that_misses_a_change_is_reported(app, sample, command, panels):
    app.open_sample(sample)
    app.run("score.holdout")
    app.run(command)
    assert not stale_panels(app.window)
    for source in (app.store, app.store.selection):
        source.blockSignals(True)
    app.store.configure("Change a setting", min_leaf=2)
    app.store.go("Step", lambda step: step + 1)
    app.settle()
    assert panels <= set(stale_panels(app.window))


def test_hidden_panels_let_go_of_a_table_that_is_closed(app, tmp_path):
    write_files(tmp_path, rows=10)
    app.open(tmp_path / "awkward.csv")
    dataset = weakref.ref(app.document.dataset)
    app.press("Space", "Space", "Home")
    app.click("candidate-table")
    for command in ("tab.rows", "tab.rules", "learn.practice", "learn.practice", "tab.history"):
        app.run(command)
    app.open_sample("xor")
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert dataset() is None
