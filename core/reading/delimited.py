"""Delimited text, read in blocks side by side.

Arrow parses a regular block. Python's csv module takes any other, since it can name the line at fault.
"""

import re
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from splitlens.core.errors import SplitlensError
from splitlens.core.formatting import count_text, shortened
from splitlens.core.reading.arrays import Texts, as_texts, matches
from splitlens.core.reading.cells import Cells, Collector
from splitlens.core.reading.dialect import Dialect, OpenQuote, find_dialect
from splitlens.core.reading.grid import Grid, Request, shown_notation, unique_names
from splitlens.core.reading.layout import COMMENT_STARTS, Layout, Row, find_layout, usual_width
from splitlens.core.reading.limits import check_shape
from splitlens.core.reading.numerals import PLAIN, is_number, numbers_in_bulk
from splitlens.core.reading.options import Reading
from splitlens.core.reading.source import Source
from splitlens.core.reading.trimming import TOTAL, trimmed_grid
from splitlens.core.threads import thread_count

_SMALL_BLOCK = 50_000
# Each column of a block has a fixed cost, so a wide table gets larger blocks.
_BYTES_A_COLUMN, _LARGEST_BLOCK = 30_000, 2**24


@dataclass
class _Batch:
    columns: list[Cells]
    comments: list[Row] = field(default_factory=list)
    #: Short rows at the block's end: notes if the file ends there too, else ragged.
    tail: list[Row] = field(default_factory=list)


def read_delimited(source: Source, request: Request) -> Grid:
    blocks = source.blocks()
    head = b"".join(islice(blocks, 2))
    separator, top = request.options.separator, request.options.skip or 0
    lines = head.decode().split("\n")[:-1]
    if lines and (hint := re.fullmatch(r'(?i)"?sep=(.)"?[,;\t ]*', lines[0])):
        separator, top = separator or hint[1], max(top, 1)
    # Blank lines and long comments should not use up the sample.
    top = next((line for line in range(top, len(lines)) if lines[line].strip()), top)
    if request.expected and lines[top:] and lines[top].strip() in request.expected:
        separator = separator or "\t"
    dialect = find_dialect(lines[top:], separator)
    layout = find_layout(dialect.sample(lines[top:], top), request, dialect.separator)
    body = head.split(b"\n", layout.data_line)[-1]
    large = source.fraction() < 1 or len(head) > 20 * _SMALL_BLOCK
    parser = _Parser(dialect, layout, request, large)
    del lines, head
    columns = _collect(parser, _whole_rows(chain([body], blocks), parser, layout.data_line), source, request)

    encoding = source.encoding or "utf-8"
    if not request.options.encoding and not encoding.startswith("utf"):
        layout.notices.append(f"The text is read as {encoding}. If letters look wrong, set the encoding.")
    reading = Reading("text", header=layout.header, skip=layout.skip, separator=dialect.separator, encoding=encoding)
    grid = trimmed_grid(layout, columns, reading, request)
    grid.decimal = parser.decimal
    return grid


def _whole_rows(blocks: Iterator[bytes], parser: "_Parser", line: int) -> Iterator[tuple[bytes, int]]:
    """Blocks that do not end inside a quoted cell, each with the number of lines above it."""
    quote = parser.dialect.quote.encode()
    least = min(_BYTES_A_COLUMN * parser.width, _LARGEST_BLOCK)
    held: list[bytes] = []
    for block in blocks:
        held.append(block)
        if sum(map(len, held)) < least:
            continue
        block, held = b"".join(held), []
        if quote in block and _count(block, quote) % 2:
            try:
                deque(parser.dialect.rows(block.decode().split("\n")[:-1], line), maxlen=0)
            except OpenQuote as error:
                held = [block.split(b"\n", error.line - line)[-1]]
                block = block[: -len(held[0])]
        yield block, line
        line += _count(block, b"\n")
    yield b"".join(held), line


def _count(block: bytes, character: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == character[0]))


def _collect(parser: "_Parser", blocks: Iterator[tuple[bytes, int]], source: Source, request: Request) -> list[Cells]:
    collectors = [Collector() for _ in range(parser.width)]
    comments: list[Row] = []
    tail: list[Row] = []
    with closing(_batches(parser, blocks, source)) as batches:
        for batch, fraction in batches:
            request.progress.report(0.9 * fraction)
            rows = collectors[0].rows + len(batch.columns[0])
            if tail and len(batch.columns[0]):
                raise parser.ragged(tail[0])
            comments, tail = comments + batch.comments, tail + batch.tail
            expected = rows if request.max_rows else int(rows / fraction)
            # The estimate is rough, so only a table well past a limit is refused before it gets there.
            check_shape(max(rows, 0.8 * expected), parser.width, collectors[0].rows)
            for collector, cells in zip(collectors, batch.columns, strict=True):
                collector.add(cells, expected)
            if request.has_enough(rows):
                break
    for row in tail:
        note = len(row.filled) == 1 and collectors[0].rows and not is_number(as_texts(row.filled))[0]
        if not note and not TOTAL.fullmatch(row.filled[0]):
            raise parser.ragged(row)
    for rows_skipped, what in ((comments, "of comment"), (tail, "below the table")):
        if rows_skipped:
            first = rows_skipped[0]
            parser.layout.notices.append(
                f"Skipped {count_text(len(rows_skipped), 'line')} {what}, "
                f"from line {first.line + 1}: {shortened(' '.join(first.filled))!r}."
            )
    columns = []
    for collector in collectors:
        request.progress.check()
        columns.append(collector.finish())
    return columns


def _batches(
    parser: "_Parser", blocks: Iterator[tuple[bytes, int]], source: Source
) -> Generator[tuple[_Batch, float], None, None]:
    """Each block's cells, in order, with the share of the file that it completes."""
    pool = ThreadPoolExecutor(thread_count(), "splitlens")
    waiting: deque[tuple[Future[_Batch], float]] = deque()
    try:
        for block, line in blocks:
            waiting.append((pool.submit(parser.parse, block, line), source.fraction()))
            if len(waiting) > thread_count():
                future, fraction = waiting.popleft()
                yield future.result(), fraction
        for future, fraction in waiting:
            yield future.result(), fraction
    finally:
        pool.shutdown(cancel_futures=True)


class _Parser:
    """Turns a block into cells, on any thread."""

    def __init__(self, dialect: Dialect, layout: Layout, request: Request, large: bool) -> None:
        self.dialect, self.layout, self.progress = dialect, layout, request.progress
        self.width = len(layout.names)
        self.usual = usual_width(layout.body) if layout.body else self.width
        regular = [row.cells for row in layout.body if len(row.cells) == self.usual]
        sample = [[cell for cell in column if cell] for column in zip(*regular, strict=True)][: self.width]
        filled = [position for position, cells in chain(enumerate(layout.names), enumerate(sample)) if cells]
        #: A row may stop short of the empty columns that a trailing separator makes, but of no others.
        self.needed = max(filled, default=0) + 1
        self.decimal = ""
        self.in_bulk: dict[int, str] = {}
        self.keep_spelling = request.keep_spelling
        if large:
            self._choose_bulk([as_texts(cells) for cells in sample], request)

    def _choose_bulk(self, sample: list[Texts], request: Request) -> None:
        """Columns of many different plain numbers skip the listing of their texts."""
        options = request.options
        self.decimal = options.decimal or shown_notation(sample).decimal
        mark = self.decimal or "." * (self.dialect.separator == ",")
        as_text = {*request.as_text, *options.named_columns}
        names, _ = unique_names(self.layout.names)
        for position, texts in enumerate(sample):
            varied = len(texts.unique()) > max(8, len(texts) / 4) and names[position] not in as_text
            if varied and matches(texts, PLAIN[mark]).mean() > 0.6 and not matches(texts, r"0\d+").any():
                self.in_bulk[position] = mark

    def parse(self, block: bytes, line: int) -> _Batch:
        columns = self._by_arrow(block)
        batch = _Batch([])
        if columns is None:
            columns = self._by_python(block, line, batch)
        for position, texts in enumerate(columns):
            if (mark := self.in_bulk.get(position)) is not None:
                cells = replace(numbers_in_bulk(texts, mark), spelt=texts if self.keep_spelling else None)
            else:
                cells = Cells.of_texts(texts)
            batch.columns.append(cells)
        return batch

    def _by_arrow(self, block: bytes) -> list[Texts] | None:
        dialect = self.dialect
        quote, separator = dialect.quote.encode(), dialect.separator.encode()
        if len(block) < _SMALL_BLOCK or self.usual < self.needed or self.width == 1:
            return None
        # Arrow sees no quote after padding, and no end to one left open.
        if quote in block and (
            separator + b" " + quote in block or b"\n " + quote in block or _count(block, quote) % 2
        ):
            return None
        if separator == b" " and any(gap in block for gap in (b"  ", b"\t", b"\n ", b" \n")):
            return None
        names = [str(position) for position in range(self.usual)]
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(block),
                pyarrow.csv.ReadOptions(use_threads=False, block_size=len(block) + 1, column_names=names),
                pyarrow.csv.ParseOptions(
                    delimiter=dialect.separator,
                    quote_char=dialect.quote,
                    escape_char=dialect.escape or False,
                    newlines_in_values=quote in block,
                ),
                pyarrow.csv.ConvertOptions(
                    check_utf8=False,
                    column_types=dict.fromkeys(names, pa.string()),
                    null_values=[""],
                    strings_can_be_null=True,
                ),
            )
        except pa.ArrowInvalid:
            return None
        columns = [column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table]
        if any(extra.null_count < len(extra) for extra in columns[self.width :]):
            return None
        return (columns + [pa.nulls(len(table), pa.string())] * (self.width - self.usual))[: self.width]

    def _by_python(self, block: bytes, line: int, batch: _Batch) -> list[Texts]:
        rows, width = [], self.width
        # In a table of one column, an empty line between others is a blank cell.
        text = block.decode().rstrip("\n") + "\n" if len(block) < _SMALL_BLOCK else block.decode()
        for row in self.dialect.rows(text.split("\n")[:-1] if text.strip("\n") else [], line):
            self.progress.check()
            cells = row.cells
            if len(cells) != width:
                row = Row(row.line, [cell.strip() for cell in cells])
                if not row.filled and len(cells) <= 1 < width:
                    continue
                if row.filled and (len(cells) < self.needed or any(row.cells[width:])):
                    if row.cells[0].startswith(COMMENT_STARTS):
                        batch.comments.append(row)
                    elif len(cells) < width:
                        batch.tail.append(row)
                    else:
                        raise self.ragged(batch.tail[0] if batch.tail else row)
                    continue
                cells = (cells + [""] * width)[:width]
            if batch.tail and any(cells):
                raise self.ragged(batch.tail[0])
            rows.append(cells)
        columns = zip(*rows, strict=True) if rows else [()] * width
        return [as_texts([cell or None for cell in column]) for column in columns]

    def ragged(self, row: Row) -> SplitlensError:
        others = "the header has" if self.layout.header else "the other lines have"
        hint = f" A cell that holds {self.dialect.separator!r} needs quotes." if len(row.cells) > self.width else ""
        return SplitlensError(
            f"line {row.line + 1} has {count_text(len(row.cells), 'cell')}, but {others} {self.needed}.{hint}"
        )
