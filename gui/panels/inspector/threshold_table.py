"""Every threshold that the search tried in one column."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableView

from splitlens.core.editing.rule_parser import threshold_rule
from splitlens.core.formatting import score_text
from splitlens.core.inspection.distribution import Distribution
from splitlens.core.inspection.split_words import score_word
from splitlens.core.trees.rule import Rule
from splitlens.gui.panels.inspector.bar_list import Index
from splitlens.gui.theme import theme
from splitlens.gui.widgets.basics import tooltip

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _Thresholds(QAbstractTableModel):
    """A row is worked out only when it comes into view."""

    def __init__(self, distribution: Distribution) -> None:
        super().__init__()
        assert distribution.histogram
        self.distribution = distribution
        self.thresholds, self._scores = distribution.histogram.thresholds, distribution.histogram.scores
        self._best = float(self._scores.max(initial=0)) * (1 - 1e-12)
        self._titles = ["Threshold", "Rows ≤", "Rows >", "Weighted", score_word(distribution.problem)]
        self._texts = lru_cache(256)(self._work_out)

    def rule(self, row: int) -> Rule:
        return threshold_rule(self.distribution.feature, float(self.thresholds[row]))

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.thresholds)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self._titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        wanted = role == Qt.ItemDataRole.DisplayRole and orientation is Qt.Orientation.Horizontal
        return self._titles[section] if wanted else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.DisplayRole:
            return self._texts(index.row())[index.column()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(self._texts(index.row())[index.column()])
        if role == Qt.ItemDataRole.FontRole:
            return theme.font(bold=bool(self._scores[index.row()] >= self._best))
        return _RIGHT if role == Qt.ItemDataRole.TextAlignmentRole else None

    def _work_out(self, row: int) -> list[str]:
        stump = self.distribution.outcome(self.rule(row)).stump
        return [
            self.distribution.feature.value_text(self.thresholds[row]),
            *(f"{rows:,}" for rows in stump.rows[1:]),
            score_text(stump.size[1:] @ stump.impurity[1:] / stump.size[0], 4),
            score_text(self._scores[row], 4),
        ]


class ThresholdTable(QTableView):
    #: The `Rule` of a row that was double-clicked, or on which Enter was pressed.
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setObjectName("threshold-table")
        self.setAccessibleName("Every threshold tried")
        self.setTabKeyNavigation(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setStyleSheet("QTableView { margin: 0 14px; } QTableView::item { padding-right: 3px; }")
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(22)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = self.horizontalHeader()
        header.setDefaultAlignment(_RIGHT)
        header.setSectionsClickable(False)
        header.setHighlightSections(False)
        self._model: _Thresholds | None = None
        self.activated.connect(self._activated)

    def show_thresholds(self, distribution: Distribution, threshold: float | None) -> None:
        """List a column's thresholds, and go to the one nearest `threshold`."""
        if self._model is None or self._model.distribution is not distribution:
            self._take(model := _Thresholds(distribution))
            self._model = model
            # Fitting columns to their contents would work out every row.
            for place, width in enumerate((70, 70, 78, 78), 1):
                self.setColumnWidth(place, width)
            self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        thresholds = self._model.thresholds
        if threshold is not None and len(thresholds):
            above = min(int(np.searchsorted(thresholds, threshold)), len(thresholds) - 1)
            row = min(max(above - 1, 0), above, key=lambda row: abs(thresholds[row] / 2 - threshold / 2))
            self.setCurrentIndex(self._model.index(row, 0))
            self.scrollTo(self.currentIndex(), QTableView.ScrollHint.PositionAtCenter)

    def forget(self) -> None:
        self._take(None)
        self._model = None

    def _take(self, model: _Thresholds | None) -> None:
        old = self.selectionModel()
        self.setModel(model)
        if old and old is not self.selectionModel():
            old.deleteLater()

    def _activated(self, index: QModelIndex) -> None:
        if self._model:
            self.picked.emit(self._model.rule(index.row()))
