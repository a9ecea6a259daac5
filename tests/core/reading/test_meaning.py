import numpy as np
import pandas as pd
import pytest

from splitlens.core.reading import ReadOptions, summarize, table_from_frame, table_from_text


def column(texts, name="x", **options):
    rows = "".join(f"{text}\t{row * row}\t{'ab'[row % 2]}\n" for row, text in enumerate(texts))
    return table_from_text(f"{name}\tz\ty\n{rows}", options=ReadOptions(header=True, **options)).columns[0]


def shown(column):
    return [column.cell_text(row) for row in range(len(column.values))]


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["1,234.5", "12,34,567", "-2"], [1234.5, 1234567, -2]),
        (["1.234,5", "0,125", "1 000"], [1234.5, 0.125, 1000]),
        (["$5", "-$1,200.50", "($3)", "4-"], [5, -1200.5, -3, -4]),
        (["25%", "7.5 %"], [25, 7.5]),
        (["12 kg", "3 kg", "4 kg", "500 g"], [12, 3, 4, np.nan]),
        (["1e-9", "inf", "3504.", "+.5"], [1e-9, np.inf, 3504, 0.5]),
        (["1", "?", "NA", "#VALUE!", "-", " "], [1, *[np.nan] * 5]),
    ],
)
def test_numbers(texts, values):
    np.testing.assert_array_equal(column(texts).values, values)


@pytest.mark.parametrize(
    ("texts", "dates"),
    [
        (["13/01/2024", "02/03/24"], ["2024-01-13", "2024-03-02"]),
        (["1/13/2024 1:05 PM", "2/3/2024 12:00 AM"], ["2024-01-13 13:05:00", "2024-02-03"]),
        (["01.02.2024", "03.04.2024"], ["2024-02-01", "2024-04-03"]),
        (["5 Jan 2024", "March 2, 1999", "07-Feb-21"], ["2024-01-05", "1999-03-02", "2021-02-07"]),
        (["2024-01-01T01:30:00+01:30", "2024/2/29"], ["2024-01-01", "2024-02-29"]),
    ],
)
def test_dates(texts, dates):
    read = column(texts)
    assert (read.kind, shown(read), read.notices) == ("date", dates, ())


def test_ambiguity_is_announced_and_can_be_settled():
    for texts, settled, expected in (
        (["01/02/2024", "03/04/2024"], {"day_first": True}, 1706745600),
        (["1,234", "5,678"], {"decimal": ","}, 1.234),
    ):
        assert column(texts).ambiguous
        assert texts[0] in column(texts).notices[0]
        assert (column(texts, **settled).values[0], column(texts, **settled).notices) == (expected, ())


@pytest.mark.parametrize(
    ("texts", "categories"),
    [
        (["None", "NA", "Some"], ("None", "Some")),
        (["NA", "DE", "FR"], ("DE", "FR", "NA")),
        (["007", "12", "012"], ("007", "012", "12")),
        (["TRUE", "FALSE"], ("FALSE", "TRUE")),
        (["a10", "a2", "B1"], ("a2", "a10", "B1")),
        (["Yes", "yes ", "Yes", "NO", "no", "no"], ("no", "Yes")),
        (["AA", "Aa", "aa"], ("AA", "Aa", "aa")),
        (["2", "3", "5more"] * 3, ("2", "3", "5more")),
        (["+", "-"], ("+", "-")),
    ],
)
def test_labels(texts, categories):
    assert column(texts).categories == categories


def test_markers_can_be_changed():
    assert column(["NA", "DE", "FR"], missing=["NA"]).categories == ("DE", "FR")
    assert column(["NA", "red"], column_missing={"x": []}).categories == ("NA", "red")
    assert shown(column(["-200.0", "1"], missing=[-200])) == ["", "1"]


def test_a_stray_word_is_named():
    read = column(["1", "2", "twelve", "4"])
    assert shown(read) == ["1", "2", "", "4"]
    assert "'twelve' in row 3" in read.notices[0]


def test_large_integers_stay_apart():
    numbers = [2**60 + step for step in (3, 0, 1, 2)]
    for read in (column(numbers), table_from_frame(pd.DataFrame({"x": numbers, "y": 1})).columns[0]):
        assert (read.kind, read.values.tolist(), len(read.notices)) == ("ordered", [3, 0, 1, 2], 1)


@pytest.mark.parametrize(
    ("texts", "classes", "label_type"),
    [
        (["10", "2", "-1"], ("-1", "2", "10"), "integer"),
        (["1.0", "0.0", ""], ("0.0", "1.0"), "number"),
        (["$5", "$10"], ("$5", "$10"), "text"),
    ],
)
def test_numbers_as_classes_keep_their_spelling(texts, classes, label_type):
    read = column(texts).as_categories()
    assert (read.categories, read.label_type, shown(read)) == (classes, label_type, texts)


@pytest.mark.parametrize(
    ("name", "texts", "left_out"),
    [
        ("x", range(3000), False),
        ("time", range(1700000000, 1700000400, 10), False),
        ("x", [f"c{number + 1}" for number in range(20)], False),
        ("store_id", [1, 2, 3] * 10, False),
        ("CustomerID", range(50, 60), True),
        ("No.", range(1, 11), True),
        ("Day", [f"D{number + 1}" for number in range(14)], True),
        ("Name", ["Ann", "Bo", "Cy", "Di"], True),
        ("x", [f"this is remark number {number} here" for number in range(6)], True),
    ],
)
def test_roles(name, texts, left_out):
    assert bool(column(texts, name).left_out) == left_out


def test_the_only_feature_is_never_left_out():
    assert not table_from_frame(pd.DataFrame({"id": range(9), "y": list("aaabbbccc")})).columns[0].left_out


@pytest.mark.parametrize(
    ("series", "kind", "texts", "label_type"),
    [
        (pd.Series([1, None], dtype="Int64"), "numeric", ["1", ""], "integer"),
        (pd.Series([1, None], dtype="int8[pyarrow]"), "numeric", ["1", ""], "integer"),
        (pd.Series([1.5, None], dtype="Float32"), "numeric", ["1.5", ""], "number"),
        (pd.Series([True, False]), "categorical", ["True", "False"], "boolean"),
        (pd.Series([True, None]), "categorical", ["True", ""], "boolean"),
        (pd.Series([True, None], dtype="bool[pyarrow]"), "categorical", ["True", ""], "boolean"),
        (pd.Series([3, 1], dtype="category"), "categorical", ["3", "1"], "integer"),
        (pd.Series(pd.Categorical(["NA", "hi"], ["hi", "NA"], True)), "ordered", ["NA", "hi"], "text"),
        (pd.Series(["1", "0"]), "categorical", ["1", "0"], "text"),
        (pd.Series(["1.5", " "], dtype=object), "numeric", ["1.5", ""], "text"),
        (pd.Series([1, "a"]), "categorical", ["1", "a"], "text"),
        (pd.Series(pd.to_datetime(["2024-01-01 01:00+01:00", None])), "date", ["2024-01-01", ""], "text"),
        (pd.Series(pd.to_datetime(["2024-01-01", None])).dt.date, "date", ["2024-01-01", ""], "text"),
        (pd.Series(pd.to_timedelta([90, None], "s")), "numeric", ["90", ""], "number"),
    ],
)
def test_dtypes(series, kind, texts, label_type):
    read = table_from_frame(pd.DataFrame({7: series, "y": 1})).column("7")
    assert (read.kind, shown(read), read.label_type) == (kind, texts, label_type)


def test_float_columns_are_not_copied():
    frame = pd.DataFrame({"x": np.arange(5.0), "y": 1})
    assert np.shares_memory(table_from_frame(frame).columns[0].values, frame.x.to_numpy())


@pytest.mark.parametrize("texts", [[*range(99), "inf", ""], [*"abcdefghijklmnopq", ""], ["1", "2", ""]])
def test_a_summary_counts_every_row(texts):
    summary = summarize(column(texts))
    assert (summary.blanks, sum(count for _, count in summary.bars)) == (1, len(texts) - 1)
    assert len(summary.bars) <= 12
