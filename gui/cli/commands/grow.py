"""Grow a tree and print it, or write it as JSON."""

from argparse import ArgumentParser, Namespace

from splitlens.gui.cli.growth_options import add_growth_options, grown_document
from splitlens.gui.cli.output import deliver, spare_inputs


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("table", metavar="TABLE")
    parser.add_argument("-o", "--output", metavar="FILE", help="write JSON there; - is standard output")
    add_growth_options(parser)


def run(options: Namespace) -> None:
    spare_inputs(options.output, options.table)
    tree = grown_document(options).tree
    deliver(f"{tree}\n" if options.output is None else tree.to_json(), options.output)
