from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from splitlens.core import SplitlensError
from splitlens.core.reading import conform, conform_with_cells, table_from_text

TRAINING = table_from_text(
    "code;flag;land;day;size\n007;TRUE;NA;13/01/2024;1,5\n1;FALSE;DE;02/03/2024;2,5\n1;TRUE;FR;04/03/2024;3\n"
)
SIZE, LAND = TRAINING.column("size"), TRAINING.column("land")


def row(table, number=0):
    return [table.column(column.name).cell_text(number) for column in TRAINING.columns]


def test_one_row_is_read_as_training_was(tmp_path):
    path = tmp_path / "new.csv"
    path.write_text("Size\tday\tland\tflag\tcode\tother\n1,250\t01/02/2024\tNA\ttrue\t01\tn/a\n")
    table = conform(path, TRAINING.columns)
    assert row(table)[:4] == ["1", "TRUE", "NA", "2024-02-01"]
    assert (table.column("size").values[0], table.notices) == (1.25, ())
    assert conform_with_cells(path, TRAINING.columns)[1].to_pylist()[0]["other"] == "n/a"


def test_typed_columns_match_their_labels():
    frame = pd.DataFrame({"code": [7.0], "flag": True, "land": "de ", "day": None, "size": None, "junk": [{}]})
    assert row(conform(frame, TRAINING.columns)) == ["007", "TRUE", "DE", "", ""]


def test_unseen_categories_follow_the_known_ones():
    column = conform(pd.DataFrame({"land": ["US", "FR", None, "?"]}), [LAND]).columns[0]
    assert (column.categories, column.values.tolist()) == (("DE", "FR", "NA", "US"), [3, 1, -1, -1])


@pytest.mark.parametrize("text", ["size\n1\n\n3\n", "size,other\n1,a\n,\n3,b\n"])
def test_a_row_of_blanks_is_kept(tmp_path, text):
    (tmp_path / "new.csv").write_text(text)
    np.testing.assert_array_equal(conform(tmp_path / "new.csv", [SIZE]).columns[0].values, [1, np.nan, 3])


def test_the_markers_of_training_carry_over():
    size = replace(SIZE, notation=replace(SIZE.notation, missing=("-200",)))
    assert conform(pd.DataFrame({"size": [-200.0, 1]}), [size]).columns[0].blank.tolist() == [True, False]


def test_faults_are_named():
    with pytest.raises(SplitlensError, match="no column named 'size'"):
        conform(pd.DataFrame({"x": [1]}), [SIZE])
    with pytest.raises(SplitlensError, match=r"'size'.*'big' in row 2"):
        conform(pd.DataFrame({"size": ["1", "big"]}), [SIZE])


def test_a_table_keeps_its_other_columns():
    table = conform(TRAINING, [replace(LAND, categories=("FR",))])
    assert table.column("land").categories == ("FR", "DE", "NA")
    assert table.column("size") is SIZE


def test_another_currency_than_training_had_gets_a_notice():
    price = table_from_text("price,y\n$5,a\n$7,b\n").column("price")
    notices = [conform(pd.DataFrame({"price": [cell]}), [price]).notices for cell in ("$6", "6", "€6")]
    assert notices == [(), (), ("price: written in '€', but the tree was grown on '$'; none is converted.",)]
