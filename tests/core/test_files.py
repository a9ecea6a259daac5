import os

import pytest

from disks import full_disk, read_only
from splitlens.core import SplitlensError
from splitlens.core.files import replacing, write_file


@pytest.fixture
def old(tmp_path):
    (tmp_path / "tree.json").write_text("old")
    return tmp_path / "tree.json"


def untouched(path):
    return path.read_text() == "old" and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("size", [2_000, 1_000_000])
def test_a_full_disk_leaves_the_old_file(old, size):
    with full_disk(1000), pytest.raises(SplitlensError, match=r"Cannot write .*tree.json"):
        write_file(old, "n" * size)
    assert untouched(old)


def test_a_read_only_folder_leaves_the_old_file(old):
    with read_only(old.parent), pytest.raises(SplitlensError, match=r"tree.json: Permission denied"):
        write_file(old, "new")
    assert untouched(old)


def test_an_interrupted_write_leaves_the_old_file(old):
    with pytest.raises(KeyboardInterrupt), replacing(old) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert untouched(old)


def test_a_folder_that_is_not_there_is_named(tmp_path):
    with pytest.raises(SplitlensError, match=r"gone.*No such file"):
        write_file(tmp_path / "gone" / "tree.json", "new")


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_a_link_and_the_mode_survive(old):
    old.chmod(0o640)
    (link := old.with_name("link.json")).symlink_to(old)
    write_file(link, "new")
    assert link.is_symlink() and old.read_text() == "new" and old.stat().st_mode & 0o777 == 0o640
