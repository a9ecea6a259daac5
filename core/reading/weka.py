"""Weka's ARFF files."""

import re
from collections.abc import Iterator
from itertools import islice

import arff

from splitlens.core.errors import SplitlensError
from splitlens.core.reading.cells import Cells, Collector
from splitlens.core.reading.grid import Grid, Request, unique_names
from splitlens.core.reading.limits import check_shape
from splitlens.core.reading.options import Reading
from splitlens.core.reading.source import Source
from splitlens.core.table import Kind

_ATTRIBUTE = re.compile(r"""(?i)\s*@attribute\s+('(?:\\.|[^'])*'|"[^"]*"|[^\s{]+)\s*(.*)""")
_WEIGHTED = re.compile(r"\s*[^\s%@].*[,\s]\{\s*[\d.eE+-]+\s*\}\s*")
_BATCH_CELLS = 20_000


def is_arff(start: bytes) -> bool:
    lines = (line.strip().lower() for line in start.removeprefix(b"\xef\xbb\xbf").splitlines())
    return next((line for line in lines if line and not line.startswith(b"%")), b"").startswith(b"@relation")


def read_arff(source: Source, request: Request) -> Grid:
    #: The declared form of each date, by position.
    dates: dict[int, str] = {}
    given: list[str] = []
    line_number = 0

    def lines() -> Iterator[str]:
        """liac-arff has no dates or escapes in names, cuts integers' fractions off, and is strict about spaces."""
        nonlocal line_number
        for block in source.blocks():
            for line in block.decode().split("\n")[:-1]:
                line_number += 1
                if found := _ATTRIBUTE.match(line):
                    kind = re.sub(r"(?i)^(integer|real|numeric)\b.*", "numeric", found[2].strip())
                    if kind.lower().startswith("date"):
                        dates[len(given)] = kind[len("date") :]
                        kind = "string"
                    given.append(re.sub(r"\\(.)", r"\1", found[1][1:-1]) if found[1][0] in "'\"" else found[1])
                    line = f"@attribute a{len(given)} {kind}"
                elif "}" in line and _WEIGHTED.fullmatch(line):
                    raise SplitlensError(f"line {line_number} gives its row a weight; Splitlens has no row weights.")
                yield "@relation table" if line.lstrip().lower().startswith("@relation") else line

    try:
        content = arff.load(lines(), return_type=arff.DENSE_GEN)
        collectors = [Collector() for _ in content["attributes"]]
        while batch := list(islice(content["data"], max(20, _BATCH_CELLS // len(collectors)))):
            request.progress.report(0.9 * source.fraction())
            check_shape(collectors[0].rows + len(batch), len(collectors), collectors[0].rows)
            for collector, values in zip(collectors, zip(*batch, strict=True), strict=True):
                collector.add(Cells.of_values(values))
            if request.has_enough(collectors[0].rows):
                break
    except arff.ArffException as error:
        raise SplitlensError(f"it is not valid ARFF: {_fault(error)} in line {line_number}.") from error

    names, notices = unique_names(given)
    cells = (collector.finish() for collector in collectors)
    grid = Grid(dict(zip(names, cells, strict=True)), Reading("arff", encoding=source.encoding or "utf-8"), notices)
    for position, (name, (_, kind)) in enumerate(zip(names, content["attributes"], strict=True)):
        grid.kinds[name] = Kind.DATE if position in dates else Kind.NUMERIC if kind == "NUMERIC" else Kind.CATEGORICAL
    orders = (re.match(r"\W*(d+\WM|M+\Wd)", form) for form in dates.values())
    grid.day_first = next((order[1][0] == "d" for order in orders if order), None)
    return grid


def _fault(error: Exception) -> str:
    return {
        arff.BadDataFormat: "the wrong number of values",
        arff.BadNominalValue: "a value that its attribute does not declare",
        arff.BadNumericalValue: "a word in a numeric attribute",
        arff.BadAttributeType: "an unknown attribute type",
    }.get(type(error), "something out of place")
