"""Write a saved tree or project as rules, SQL, Python, DOT, a picture or a report."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from pathlib import Path

from splitlens.core.errors import SplitlensError
from splitlens.core.exports import FORMATS
from splitlens.core.progress import Progress
from splitlens.gui.cli.output import deliver


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("tree", type=Path, metavar="TREE", help="a tree's JSON, or a project")
    parser.add_argument("--to", required=True, choices=FORMATS, metavar="FORMAT", help=", ".join(FORMATS))
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")


def run(options: Namespace) -> None:
    if options.output in (None, "-"):
        if options.to in ("png", "pdf") and sys.stdout.isatty():
            raise SplitlensError(f"A {options.to.upper()} would garble the terminal. Name a file with -o.")
    elif Path(options.output).resolve() == options.tree.resolve():
        raise SplitlensError(f"The export would overwrite {options.tree} itself. Name another file.")
    from splitlens.core.opening import open_saved
    from splitlens.gui.exporting import export

    project = open_saved(options.tree)
    if FORMATS[options.to].drawn:
        _start_drawing(project.colours)
    deliver(export(project, options.to, Progress()), options.output)


def _start_drawing(colours: Mapping[int, str]) -> None:
    from PySide6.QtGui import QGuiApplication

    from splitlens.gui.theme import theme

    if not QGuiApplication.instance():
        # Elsewhere there is always a screen, and the offscreen platform would find no fonts.
        QGuiApplication(["splitlens", *["-platform", "offscreen"] * (sys.platform == "linux")])
    theme.set_class_colours(dict(colours))
