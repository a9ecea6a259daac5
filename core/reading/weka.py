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

_ATTRIBUTE = re.compile(r"""(?i)\s*@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(.*)""")
_BATCH_CELLS = 20_000


def is_arff(start: bytes) -> bool:
    lines = (line.strip().lower() for line in start.removeprefix(b"\xef\xbb\xbf").splitlines())
    return next((line for line in lines if line and not line.startswith(b"%")), b"").startswith(b"@relation")


def read_arff(source: Source, request: Request) -> Grid:
    dates: set[int] = set()
    line_number = 0

    def lines() -> Iterator[str]:
        """liac-arff has no dates, cuts the fractions off integers, and wants a space after a keyword."""
        nonlocal line_number
        attributes = 0
        for block in source.blocks():
            for line in block.decode().split("\n")[:-1]:
                line_number += 1
                if found := _ATTRIBUTE.match(line):
                    kind = re.sub(r"(?i)^(integer|real|numeric)\b.*", "numeric", found[2].strip())
                    if kind.lower().startswith("date"):
                        dates.add(attributes)
                        kind = "string"
                    attributes += 1
                    line = f"@attribute {found[1]} {kind}"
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

    names, notices = unique_names([name for name, _ in content["attributes"]])
    cells = (collector.finish() for collector in collectors)
    grid = Grid(dict(zip(names, cells, strict=True)), Reading("arff", encoding=source.encoding or "utf-8"), notices)
    for position, (name, (_, kind)) in enumerate(zip(names, content["attributes"], strict=True)):
        grid.kinds[name] = Kind.DATE if position in dates else Kind.NUMERIC if kind == "NUMERIC" else Kind.CATEGORICAL
    return grid


def _fault(error: Exception) -> str:
    return {
        arff.BadDataFormat: "the wrong number of values",
        arff.BadNominalValue: "a value that its attribute does not declare",
        arff.BadNumericalValue: "a word in a numeric attribute",
        arff.BadAttributeName: "a repeated attribute name",
        arff.BadAttributeType: "an unknown attribute type",
    }.get(type(error), "something out of place")
