import json
import warnings

import numpy as np
import pytest

from splitlens.core.reading import conform, open_table, read_table, table_from_frame

# Nothing in these files tells which column their authors predict.
UNTOLD_TARGETS = {
    *("Bank_Personal_Loan_Modelling.xlsx", "AirQualityUCI.csv", "auto-mpg.data", "Hitters.csv"),
    *("CountryTable.csv",),
}
# Distinct dates and numbers are searched unless their name says that they are identifiers.
SEARCHED = {"Date", "Time", "capital"}


def test_every_table_is_read_as_described(shared_tables):
    for expected in json.loads((shared_tables / "expected.json").read_text()):
        file = expected["file"]
        table = open_table(shared_tables / file)

        def name(key, header=expected["has_header"]):
            return key if header else f"column {int(key) + 1}"

        assert (table.rows, len(table.columns)) == (expected["rows"], expected["columns"]), file
        numeric = {column.name for column in table.columns if column.kind == "numeric"}
        assert numeric == set(map(name, expected["numeric_columns"])), file
        blanks = {column.name: column.blank.sum() for column in table.columns if column.blank.any()}
        assert blanks == {name(key): count for key, count in expected["missing_by_column"].items()}, file
        left_out = {column.name for column in table.columns if column.left_out}
        assert left_out == set(map(name, expected["id_like_columns"])) - SEARCHED, file
        assert table.target == name(expected["target"]) or file in UNTOLD_TARGETS, file
        if expected["class_counts"]:
            target = table.column(name(expected["target"])).as_categories()
            assert dict(zip(target.categories, np.bincount(target.values), strict=True)) == expected["class_counts"]


@pytest.mark.parametrize("file", ["titanic_train.csv", "zoo.tab", "CountryTable.csv", "processed.cleveland.data"])
def test_python_and_scoring_see_what_the_window_sees(shared_tables, file):
    table = open_table(shared_tables / file)
    with warnings.catch_warnings(action="ignore"):
        frame = read_table(shared_tables / file)
    assert table_from_frame(frame).target == table.target
    for other in (table_from_frame(frame), conform(shared_tables / file, table.columns)):
        for ours, theirs in zip(table.columns, other.columns, strict=True):
            assert (ours.name, ours.kind) == (theirs.name, theirs.kind)
            assert ours.as_categories().categories == theirs.as_categories().categories
            np.testing.assert_array_equal(ours.values, theirs.values)
    assert [c.left_out for c in table_from_frame(frame).columns] == [c.left_out for c in table.columns]
