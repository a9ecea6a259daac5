import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget


def field(app, name):
    popup = app.find("tree.settings").menu()
    popup.close()
    popup.popup(QPoint(0, 0))
    return popup.findChild(QWidget, name)


@pytest.mark.parametrize(("name", "least"), [("max_depth", 0), ("max_leaves", 1)])
def test_the_least_limit_is_not_taken_for_none(app, name, least):
    app.open_sample("iris")
    assert field(app, name).text() == "No limit"
    field(app, name).stepUp()
    app.settle()
    assert getattr(app.document.settings, name) == least
    assert field(app, name).text() == str(least)
    field(app, name).stepDown()
    app.settle()
    assert getattr(app.document.settings, name) is None


@pytest.mark.parametrize(("sample", "offered"), [("iris", True), ("diabetes", False)])
def test_only_classes_have_a_criterion_and_weights_to_choose(app, sample, offered):
    app.open_sample(sample)
    assert [field(app, name).isVisible() for name in ("criterion", "class_weights")] == [offered] * 2


def test_the_key_opens_the_form_and_escape_releases_its_button(app):
    app.open_sample("iris")
    app.press("Ctrl+,")
    opener = app.find("tree.settings")
    assert opener.menu().isVisible()
    app.press("Esc")
    assert not opener.menu().isVisible() and not opener.isDown()
