"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from splitlens.core.samples import FOLDER
from splitlens.gui.cli import main

TOP = Path(__file__).parents[1]
PAGES = [TOP / "README.md", *sorted((TOP / "docs").glob("*.md"))]
WITH_EXAMPLES = [TOP / "README.md", TOP / "docs" / "command-line-and-python.md"]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.fixture
def with_penguins(tmp_path, monkeypatch):
    shutil.copy(FOLDER / "penguins.csv", tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_python_examples_run(page, with_penguins):
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)
    assert (names["tree"].predict(names["frame"]) == names["frame"]["species"]).mean() > 0.9


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_command_examples_run(page, with_penguins, capfd):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("splitlens ")]
    assert lines
    for line in lines:
        assert main(shlex.split(line, comments=True)[1:]) == 0, capfd.readouterr().err


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "code", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, section in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if section:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert section in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
