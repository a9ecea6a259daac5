"""Files, pasted cells and DataFrames as tables.

Each format's reader gives a `Grid` of cells, `columns` decides what the cells mean, and `roles` what
each column is for.
"""

from splitlens.core.reading.conforming import conform, conform_with_cells
from splitlens.core.reading.editing import (
    add_column,
    add_row,
    blank_table,
    remove_column,
    remove_rows,
    rename_column,
    retype,
    set_cell,
    set_cells,
)
from splitlens.core.reading.frames import table_to_frame
from splitlens.core.reading.opening import open_table, read_table, reread, table_from_frame, table_from_text
from splitlens.core.reading.options import SEPARATORS, Reading, ReadOptions
from splitlens.core.reading.records import table_from_record, table_record
from splitlens.core.reading.summary import Summary, summarize

__all__ = [
    "SEPARATORS",
    "ReadOptions",
    "Reading",
    "Summary",
    "add_column",
    "add_row",
    "blank_table",
    "conform",
    "conform_with_cells",
    "open_table",
    "read_table",
    "remove_column",
    "remove_rows",
    "rename_column",
    "reread",
    "retype",
    "set_cell",
    "set_cells",
    "summarize",
    "table_from_frame",
    "table_from_record",
    "table_from_text",
    "table_record",
    "table_to_frame",
]
