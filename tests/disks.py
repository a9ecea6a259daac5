"""Disks that refuse to be written to."""

import errno
import os
from contextlib import contextmanager
from pathlib import Path

import pytest


@contextmanager
def full_disk(room):
    """The system refuses to let any file grow past `room` bytes."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def read_only(folder):
    """No file can be made in `folder`. Changing its mode would not stop root, who runs the tests in containers."""
    real = os.open

    def refusing(path, flags, *rest, **more):
        if flags & os.O_CREAT and Path(path).parent == folder.resolve():
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        return real(path, flags, *rest, **more)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "open", refusing)
        yield
