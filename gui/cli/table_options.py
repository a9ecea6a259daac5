"""The options that override how a table is read, shared by every command that takes one."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from splitlens.core.reading import ReadOptions


def add_table_options(parser: ArgumentParser) -> None:
    pass


def read_options(namespace: Namespace) -> "ReadOptions":
    from splitlens.core.reading import ReadOptions

    return ReadOptions()
