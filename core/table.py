"""A table as Splitlens holds it: named columns of numbers or category codes."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from splitlens.core.errors import SplitlensError
from splitlens.core.formatting import date_text, number_text

# The split search packs a row's number and its class into fixed bit fields.
MAX_ROWS = 50_000_000
MAX_CLASSES = 1_000

LabelType = Literal["text", "integer", "number", "boolean"]


class Kind(StrEnum):
    NUMERIC = "numeric"
    CATEGORICAL = "categorical"
    ORDERED = "ordered"
    DATE = "date"

    @property
    def has_categories(self) -> bool:
        return self in (Kind.CATEGORICAL, Kind.ORDERED)


@dataclass(frozen=True, eq=False)
class Column:
    """One column. `values` is contiguous and is never written to.

    Numbers are float64, with NaN for a blank. Dates are the same, in seconds since 1970-01-01.
    Categories are int32 positions in `categories`, with -1 for a blank; `categories` is in natural
    order (2 before 10), or in the stated order for an ordered column.
    """

    name: str
    kind: Kind
    values: NDArray[Any]
    categories: tuple[str, ...] = ()
    #: Why the column is not searched unless the user asks ("an identifier"), or "" for a feature.
    left_out: str = ""
    #: What the values were in Python, so that predictions of this column compare equal to it.
    label_type: LabelType = "text"

    @property
    def blank(self) -> NDArray[np.bool_]:
        return self.values < 0 if self.kind.has_categories else np.isnan(self.values)

    def as_categories(self) -> "Column":
        """This column with each distinct value as a category, spelt as in the source."""
        if self.kind.has_categories:
            return self
        import pandas as pd

        codes, distinct = pd.factorize(self.values, sort=True)
        spell = date_text if self.kind is Kind.DATE else number_text
        labels = tuple(spell(value) for value in distinct.tolist())
        return replace(self, kind=Kind.CATEGORICAL, values=codes.astype(np.int32), categories=labels)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    #: The column that is most likely the one to predict.
    target: str
    #: What the reader decided that the user should know, a sentence each.
    notices: tuple[str, ...] = field(default=())

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)

    def column(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        raise SplitlensError(f"{self.name} has no column named {name!r}.")
