"""Score a table with a saved tree: CSV of the table, plus prediction, leaf and probabilities."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from splitlens.gui.cli.output import deliver, print_notices, shown_progress, spare_inputs
from splitlens.gui.cli.table_options import add_table_options, read_options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("tree", metavar="TREE", help="a saved tree or project")
    parser.add_argument("table", metavar="TABLE")
    parser.add_argument("-o", "--output", metavar="FILE", default="-", help="default: standard output")
    add_table_options(parser)


def run(options: Namespace) -> None:
    from splitlens.core.saving.opening import open_saved
    from splitlens.core.validation.predictions import predict_file

    spare_inputs(options.output, options.tree, options.table)
    tree = open_saved(Path(options.tree)).document.tree
    with shown_progress("Scoring") as progress:
        predictions = predict_file(tree, options.table, read_options(options), progress)
    print_notices(predictions.notices)
    if options.output != "-":
        with shown_progress("Writing") as progress:
            predictions.save(options.output, progress)
        return
    for block in predictions.csv():
        deliver(block, None)
