"""The lab's page: the box, one exhibit, and the three measures.

Object names, all after "lab.": back, exhibits, counts, count.0 ..., left.0 ..., add, remove, equal, pure; gini,
entropy, error; the exhibits curves, triangle, draw, code and split; halve, three, gain; draw.run, draw.one,
draw.many, draw.reset, draw.tally.
"""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from splitlens.core.teaching.mix import MEASURES, Mix
from splitlens.core.trees.tree import Tree
from splitlens.core.trees.words import path_text
from splitlens.gui.lab.bench import Bench
from splitlens.gui.lab.coding import Coding
from splitlens.gui.lab.counts import Counts
from splitlens.gui.lab.curves import Curves
from splitlens.gui.lab.drawing import Drawing
from splitlens.gui.lab.measures import Measure
from splitlens.gui.lab.split import Split
from splitlens.gui.lab.triangle import Triangle
from splitlens.gui.widgets.basics import ElidedLabel, Segments, button, column, frame, label, row
from splitlens.gui.widgets.live import Live
from splitlens.gui.widgets.slots import Pages

EXHIBITS = {"curves": "Curves", "triangle": "Triangle", "draw": "Draw balls", "code": "Code", "split": "Split"}


class Lab(QWidget):
    #: The counts, the split, the measure, the exhibit, `halved` or the number of draws changed.
    changed = Signal()

    def __init__(self, leave: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("lab")
        self._leave, self.bench = leave, Bench(self)
        back = button("← Close lab", leave, tip="Leave the lab (Esc)")
        back.setObjectName("lab.back")
        self._source, self._switch = ElidedLabel(role="muted"), Segments(EXHIBITS)
        self._source.setObjectName("lab.source")
        self._switch.setObjectName("lab.exhibits")
        self._switch.setAccessibleName("Exhibit")
        self._switch.chosen.connect(self.open_exhibit)
        self._switch.chosen.connect(self.focus_exhibit)
        self._counts, self._exhibits = Counts(self.bench), Pages()
        self._curves, self._drawing = Curves(self.bench), Drawing(self.bench)
        exhibits = (self._curves, Triangle(self.bench), self._drawing, Coding(self.bench), Split(self.bench))
        for name, exhibit in zip(EXHIBITS, exhibits, strict=True):
            exhibit.setObjectName(f"lab.{name}")
            self._exhibits.add(name, lambda exhibit=exhibit: exhibit)  # type: ignore[misc]
            self._exhibits.page(name)

        top = row(
            back, label("Impurity lab", "heading"), self._source, self._switch, spacing=12, margins=(12, 6, 12, 6)
        )
        top.setStretchFactor(self._source, 1)
        measures = row(spacing=28, margins=(16, 8, 16, 2))
        for measure in MEASURES:
            measures.addWidget(Measure(self.bench, measure), 1)
        middle = row(self._counts, column(self._exhibits, margins=(12, 8, 16, 8)), spacing=0)
        self.setLayout(body := column(frame("bar", top), middle, frame("rule"), measures, spacing=0))
        body.setStretchFactor(middle, 1)
        for signal in (self.bench.changed, self._drawing.drawn, self._curves.halve.toggled):
            signal.connect(self.changed)
        Live(self, lambda: self._source.setText(self.bench.source), self.bench.changed)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.open_exhibit("curves")

    @property
    def exhibit(self) -> str:
        return self._exhibits.current

    def open_exhibit(self, name: str) -> None:
        """One of `EXHIBITS`."""
        self._exhibits.open(name)
        self._switch.show_choice(name)
        self._counts.show_split(name == "split")
        self.changed.emit()

    def focus_exhibit(self) -> None:
        (self._exhibits.page(self.exhibit).focusProxy() or self).setFocus()

    @property
    def counts(self) -> list[float]:
        return list(self.bench.mix.counts.tolist())

    def set_counts(
        self, counts: Sequence[float], names: Sequence[str] = (), left: Sequence[float] | None = None
    ) -> None:
        """`left` is how many of each class take the split's first branch. Bad counts raise `SplitlensError`."""
        self.bench.put(Mix.of(counts, names, left))

    def show_node(self, tree: Tree, node: int) -> None:
        """A classification node's counts, on the split's exhibit if it is split."""
        source = path_text(tree, node) + (" · counts × class weights" if tree.problem.weighted else "")
        self.bench.put(Mix.of_node(tree, node), source)
        criterion = tree.problem.criterion.name
        self.bench.set_measure(criterion if criterion in MEASURES else "entropy")
        self.open_exhibit("curves" if tree.is_leaf[node] else "split")

    @property
    def halved(self) -> bool:
        return self._curves.halve.isChecked()

    def set_halved(self, halved: bool) -> None:
        self._curves.halve.setChecked(halved)

    @property
    def draws(self) -> int:
        """How many balls were drawn since the counts last changed."""
        return len(self._drawing.guessing)

    @property
    def wrong_guesses(self) -> int:
        return self._drawing.guessing.wrong

    def draw(self, times: int) -> None:
        self._drawing.draw(times)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._leave()
        else:
            super().keyPressEvent(event)
