import re
from pathlib import Path


def test_the_guide_lists_the_key_of_every_command_and_no_other(app):
    table = (Path(__file__).parents[2] / "docs" / "guide.md").read_text(encoding="utf-8").partition("## Keys")[2]
    keys = {action.shortcut().toString() for action in app.window.commands.actions.values()}
    assert set(re.findall(r"`([^`]+)`", table)) == keys - {""}
