"""Atomic writes: a file holds its old content or its new content, never a part."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from splitlens.core.errors import SplitlensError

PathLike = str | os.PathLike[str]


@contextmanager
def replacing(path: PathLike, private: bool = False) -> Iterator[BinaryIO]:
    """A stream whose content replaces `path` if the block ends well. Only its owner reads a `private` file."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".splitlens-{secrets.token_hex(6)}.part"
    mode = 0o600 if private else 0o666
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise SplitlensError(f"Cannot write {path}: it is read-only, or not a file.")
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            try:
                if target.exists() and not private:
                    shutil.copymode(target, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
                stream.close()
                os.replace(draft, target)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise SplitlensError(f"Cannot write {path}: {error.strerror or error}.") from error


def write_file(path: PathLike, content: str | bytes) -> None:
    with replacing(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)
