import numpy as np
import pandas as pd


def cells(view):
    index = view.currentIndex()
    return [index.siblingAtColumn(column).data() for column in range(5)]


def test_the_outline_shares_the_selection_and_follows_steps(app, qtmodeltester):
    app.open_sample("penguins")
    app.press("O")
    view = app.find("outline")
    assert cells(view) == ["All rows", "344", "0.636", "Adelie", "Adelie: 152 · Chinstrap: 68 · Gentoo: 124"]
    app.press("Space", "Down", "Down")
    assert app.store.selection.node == 2
    assert cells(view)[:2] == ["flipper_length_mm > 206.5", "129"]
    app.press("G")
    qtmodeltester.check(view.model())
    app.store.selection.select(len(app.tree) - 1)
    app.settle()
    assert view.currentIndex().internalId() == len(app.tree) - 1
    app.press("O")
    assert app.find("canvas").node_rect(len(app.tree) - 1)


def test_what_the_user_closed_stays_closed_after_a_step(app):
    app.open_sample("penguins")
    app.press("Space", "Space", "O")
    view = app.find("outline")
    view.collapse(view.model().index_of(1))
    app.press("Space")
    assert not view.isExpanded(view.model().index_of(1))
    assert view.isExpanded(view.model().index_of(2))


def test_a_very_deep_node_is_in_sight_and_the_way_up_stays_open(app):
    app.open_frame(pd.DataFrame({"x": np.arange(300) / 2, "y": np.arange(300) % 2}), "y")
    app.press("G", "O")
    app.store.selection.select(int(app.tree.nodes["depth"].argmax()))
    app.settle()
    view = app.find("outline")
    assert view.viewport().rect().contains(view.visualRect(view.currentIndex()).center())
    app.press(*["Up"] * 24)
    assert app.tree.nodes["depth"][app.store.selection.node] <= 299 - 12


def test_the_outline_still_selects_after_the_coming_steps_are_planned(app):
    app.open_sample("penguins")
    app.press("O")
    app.store.edit("Split", lambda old, progress: old.split(0, "body_mass_g <= 4000", progress))
    app.settle()
    app.press("Down")
    assert app.store.selection.node == 1
