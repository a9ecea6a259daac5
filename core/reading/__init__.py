"""Files, pasted cells and DataFrames as tables."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from splitlens.core.table import Column, Kind, Table


@dataclass(frozen=True)
class ReadOptions:
    pass


def table_from_frame(frame, name="table"):
    columns = []
    for label, series in frame.items():
        if series.dtype.kind in "iuf":
            values = np.ascontiguousarray(series.to_numpy(np.float64, na_value=np.nan))
            label_type = "number" if series.dtype.kind == "f" else "integer"
            columns.append(Column(str(label), Kind.NUMERIC, values, label_type=label_type))
        else:
            codes, labels = pd.factorize(series, sort=True)
            label_type = "boolean" if series.dtype.kind == "b" else "text"
            texts = tuple(map(str, labels))
            columns.append(Column(str(label), Kind.CATEGORICAL, codes.astype(np.int32), texts, "", label_type))
    return Table(name, tuple(columns), columns[-1].name)


def read_table(path):
    return pd.read_csv(path)


def open_table(path, options=None, progress=None):
    return table_from_frame(read_table(path), Path(path).stem)
