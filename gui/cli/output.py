"""Where a command's results and notices go."""

import sys
from collections.abc import Iterable

from splitlens.core.files import write_file


def print_notices(notices: Iterable[str]) -> None:
    for notice in notices:
        print(notice, file=sys.stderr)


def deliver(content: str | bytes, path: str | None) -> None:
    """Write to `path`, or to standard output for no path or `-`. Text is always UTF-8."""
    if path is None or path == "-":
        sys.stdout.buffer.write(content.encode() if isinstance(content, str) else content)
    else:
        write_file(path, content)
