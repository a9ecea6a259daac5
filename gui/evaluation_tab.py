"""The Evaluate tab, put together from its panels and plots."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from splitlens.core.dataset import Rows
from splitlens.core.document import Document
from splitlens.core.evaluation import ClassScores, Evaluation, cell_rows, fit_sample
from splitlens.gui.commands import Commands
from splitlens.gui.panels.confusion import ConfusionMatrix
from splitlens.gui.panels.scores import ScoresPanel
from splitlens.gui.plots.evaluation import FitPlot, RankingPane
from splitlens.gui.store import Store
from splitlens.gui.widgets.basics import ElidedLabel, column, row

_MOST_DOTS = 2_000


class EvaluationTab(QWidget):
    def __init__(self, store: Store, commands: Commands, show_rows: Callable[[Rows, str], object]) -> None:
        super().__init__()
        self._store, self._show_rows, self._held_out = store, show_rows, False
        self._matrix, self._ranking, self._fit = ConfusionMatrix(), RankingPane(), FitPlot()
        self._caption = ElidedLabel(role="small")
        scores = ScoresPanel(store, commands)
        scores.scored.connect(self._show)
        self._matrix.opened.connect(self._open_cell)
        box = row(scores, spacing=18, margins=(20, 6, 6, 0))
        box.addLayout(column(self._caption, self._matrix, self._fit, spacing=2), 8)
        box.addWidget(self._ranking, 5)
        self.setLayout(box)
        for part in (self._matrix, self._ranking, self._fit):
            part.hide()

    def _show(self, document: Document, scores: Evaluation) -> None:
        self._held_out, classes = scores.held_out, isinstance(scores, ClassScores)
        has_rows, jobs = scores.held_out or bool(document.dataset), self._store.jobs
        self._matrix.setVisible(classes)
        self._ranking.setVisible(classes)
        self._fit.setVisible(not classes and has_rows)
        jobs.cancel("fit")
        if isinstance(scores, ClassScores):
            self._caption.setText("Actual class down, predicted across." + " A cell opens its rows." * has_rows)
            self._matrix.show_scores(scores)
            self._ranking.show_scores(scores)
        elif has_rows:
            self._caption.setText("A dot is a row. On the dashed line, the prediction is exact.")
            jobs.run(
                "fit",
                lambda _: fit_sample(document, scores.held_out, _MOST_DOTS),
                lambda dots: self._fit.show_fit(document.problem.target, *dots, scores.rows),
            )
        else:
            self._caption.setText("Open a test table to plot actual against predicted values.")

    def _open_cell(self, actual: int, predicted: int) -> None:
        document, held_out = self._store.document, self._held_out
        if not document or self._store.jobs.busy("evaluate") or not (held_out or document.dataset):
            return
        classes = document.problem.classes
        title = f"{'Held-out' if held_out else 'Training'}: actually {classes[actual]}, predicted {classes[predicted]}"

        def found(rows: Rows) -> None:
            if self._store.document is document:
                self._show_rows(rows, title)

        self._store.jobs.run("cell", lambda _: cell_rows(document, held_out, actual, predicted), found)
