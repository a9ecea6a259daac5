import json
import subprocess
import sys

import pytest

from splitlens.core import load_tree
from splitlens.core.samples import FOLDER
from splitlens.gui.cli import main

PENGUINS = str(FOLDER / "penguins.csv")


def test_it_prints_the_tree(capfd):
    assert main(["grow", PENGUINS, "--target", "species", "--max-depth", "1"]) == 0
    printed = capfd.readouterr().out
    assert "flipper_length_mm > 206.5: 129 rows [2, 5, 122], Gini 0.104 -> Gentoo" in printed
    assert "training accuracy" in printed


def test_it_writes_json_to_a_file_or_standard_output(capfd, tmp_path):
    options = ["grow", PENGUINS, "--target", "species", "--criterion", "entropy", "--ignore", "island", "-o"]
    assert main([*options, "-"]) == main([*options, str(tmp_path / "tree.json")]) == 0
    written = json.loads(capfd.readouterr().out)
    assert written == json.loads(load_tree(tmp_path / "tree.json").to_json())
    assert written["criterion"] == "entropy"
    assert "island" not in [feature["name"] for feature in written["features"]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([PENGUINS, "--target", "genus"], "genus"),
        (["absent.csv", "--target", "y"], "absent.csv"),
        ([PENGUINS, "--target", "species", "--min-leaf", "0"], "min_leaf"),
        ([PENGUINS, "--target", "species", "--criterion", "chi"], "chi"),
        ([PENGUINS, "--target", "species", "-o", "no/such/folder/tree.json"], "Cannot write"),
    ],
)
def test_bad_input_gives_one_line_and_status_2(arguments, cause, capfd):
    assert main(["grow", *arguments]) == 2
    printed, complaint = capfd.readouterr()
    assert not printed
    assert len(complaint.splitlines()) == 1
    assert cause in complaint


def test_it_imports_no_qt(compiled):
    program = f"import sys, splitlens.gui.cli as c; c.main(['grow', {PENGUINS!r}]); print('PySide6' in sys.modules)"
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert result.stdout.splitlines()[-1] == "False"


def test_the_window_refuses_pruning_rather_than_ignore_it(capfd):
    assert main([PENGUINS, "--prune", "cv"]) == 2
    assert "--prune" in capfd.readouterr().err
