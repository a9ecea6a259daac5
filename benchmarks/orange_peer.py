"""Orange fitting and showing a tree. It brings its own Qt, so `window.py` runs this in another environment."""

import os
import time

from AnyQt.QtWidgets import QApplication
from Orange.classification import TreeLearner
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.widgets.visualize.owtreeviewer import OWTreeGraph
from timing import classification

app, frame = QApplication([]), classification(100_000)
x, y = frame.drop(columns="y"), frame["y"]
domain = Domain([ContinuousVariable(name) for name in x], DiscreteVariable("y", ("0", "1")))
table, viewer = Table.from_numpy(domain, x.to_numpy(), y.to_numpy()), OWTreeGraph()
viewer.show()
app.processEvents()

start = time.perf_counter()
model = TreeLearner(binarize=True, min_samples_leaf=1, min_samples_split=2, sufficient_majority=1)(table)
viewer.ctree(model)
app.processEvents()
viewer.repaint()
print(model.node_count(), time.perf_counter() - start, flush=True)
os._exit(0)
