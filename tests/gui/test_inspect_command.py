import json

import pytest

from splitlens.gui.cli import main


@pytest.fixture
def path(tmp_path):
    (tmp_path / "t.csv").write_text("id;day;size;y\n1;01/02/2024;1,5;a\n2;03/04/2024;?;b\n3;05/06/2024;2;a\n")
    return str(tmp_path / "t.csv")


def columns(capsys):
    return [(column["kind"], column["missing"]) for column in json.loads(capsys.readouterr().out)["columns"]]


def test_json(path, capsys):
    assert main(["inspect", path, "--json"]) == 0
    assert columns(capsys) == [("numeric", 0), ("date", 0), ("numeric", 1), ("categorical", 0)]


def test_overrides(path, capsys):
    assert main(["inspect", path, "--json", "--kind", "id=ordered", "--missing", "a", "--missing-in", "size="]) == 0
    assert columns(capsys) == [("categorical", 0), ("date", 0), ("categorical", 0), ("categorical", 2)]


def test_text_shows_roles_and_sends_notices_to_standard_error(path, capsys):
    main(["inspect", path])
    out, err = capsys.readouterr()
    assert "left out: an identifier" in out
    assert "ambiguous" in err
    main(["inspect", path, "--month-first"])
    out, err = capsys.readouterr()
    assert ("2024-01-02 to 2024-05-06" in out, err) == (True, "")


@pytest.mark.parametrize("words", [["--kind", "nope=date"], ["--kind", "id"], ["--encoding", "nope"]])
def test_a_bad_option_gives_one_line(path, capsys, words):
    assert main(["inspect", path, *words]) == 2
    assert capsys.readouterr().err.count("\n") == 1
