from PySide6.QtWidgets import QDialog


def test_the_list_of_keys_names_every_key_whatever_was_done_last(app):
    app.open_sample("iris")
    app.press("Space", "F1")
    lines = app.text(app.window.findChild(QDialog)).splitlines()
    assert {action.shortcut().toString() for action in app.window.commands.actions.values()} - {""} <= set(lines)
    assert lines[lines.index("Ctrl+Z") + 1] == "Undo"
    assert "" not in lines
