"""The arithmetic of the split that is showing."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QGridLayout, QLabel, QMenu, QWidget

from splitlens.core.trees.tree import Tree
from splitlens.core.working import Line, as_latex, as_markdown, as_text, working
from splitlens.gui.store import Store
from splitlens.gui.widgets.basics import STRETCH, ElidedLabel, button, column, label, row, set_role, tooltip

_FORMS = {"text": as_text, "Markdown": as_markdown, "LaTeX": as_latex}
_MOST_LINES = 16
_LONGEST_FORMULA = 420


class Working(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setObjectName("working")
        self._store = store
        self._lines: list[Line] = []
        self._rows: list[tuple[QLabel, QLabel, QLabel]] = []
        self._caption = ElidedLabel(role="caption")
        copy = button("Copy", self._offer, "link", "Copy the working as text, Markdown or LaTeX")
        copy.setObjectName("copy-working")
        self._copy, self._menu = copy, QMenu(self)
        for form in _FORMS:
            self._menu.addAction(f"As {form}", lambda form=form: self._copy_as(form))
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(10)
        self._grid.setVerticalSpacing(6)
        self._grid.setColumnStretch(1, 1)
        self._grid.setContentsMargins(0, 0, 4, 0)
        head = row(self._caption, STRETCH, copy)
        self.setLayout(column(head, self._grid, spacing=4, margins=(18, 6, 16, 6)))

    def show_split(self, tree: Tree, node: int) -> None:
        self._lines = lines = working(tree, node)
        problem = tree.problem
        unit = "in bits" if problem.criterion.impurity_name == "entropy" else problem.criterion.impurity_name
        self._caption.setText(f"The working, {unit}{', with class weights' * problem.weighted}")
        texts = [(line.label, line.formula.text, f"= {line.result}") for line in lines]
        if len(texts) > _MOST_LINES:
            texts[_MOST_LINES - 5 : -4] = [
                ("…", f"{len(texts) - _MOST_LINES + 1:,} more lines, which Copy includes", "")
            ]
        metrics = self.fontMetrics()
        names, formulas, results = (
            max(metrics.horizontalAdvance(text[:80]) for text in part) for part in zip(*texts, strict=True)
        )
        # Names take the room that formulas leave, in coarse steps so that a drag seldom shifts the columns.
        name_width = min(names // 16 * 16 + 16, max((self.width() - 64 - formulas - results) // 16 * 16, 92))
        while len(self._rows) < len(texts):
            self._add_row()
        for position, widgets in enumerate(self._rows):
            for widget in widgets:
                widget.setVisible(position < len(texts))
        for position, ((name, formula, result), widgets) in enumerate(zip(texts, self._rows, strict=False)):
            long = len(formula) > _LONGEST_FORMULA
            widgets[0].setText(name[:500])
            widgets[0].setFixedWidth(name_width)
            widgets[1].setText(_unbroken(formula[:_LONGEST_FORMULA]) + "…" * long)
            widgets[1].setToolTip(tooltip("Copy gives the whole formula." * long))
            widgets[2].setText(result)
            set_role(widgets[2], "strong" if position == len(texts) - 1 else "")

    def _add_row(self) -> None:
        widgets = (ElidedLabel(role="muted"), label(wrap=True), label())
        widgets[1].setMinimumWidth(100)
        for place, widget in enumerate(widgets):
            side = Qt.AlignmentFlag.AlignRight if place == 2 else Qt.AlignmentFlag.AlignLeft
            widget.setAlignment(side | Qt.AlignmentFlag.AlignTop)
            self._grid.addWidget(widget, len(self._rows), place)
        self._rows.append(widgets)

    def _offer(self) -> None:
        self._menu.popup(self._copy.mapToGlobal(self._copy.rect().bottomLeft()))

    def _copy_as(self, form: str) -> None:
        QGuiApplication.clipboard().setText(_FORMS[form](self._lines))
        self._store.reported.emit(f"Copied the working as {form}.")


def _unbroken(formula: str) -> str:
    """With spaces that let a long formula wrap only before a term."""
    joined = formula.replace(" ", "\N{NO-BREAK SPACE}").replace("/", "/\N{WORD JOINER}")
    for sign in "−+=":
        joined = joined.replace(f"\N{NO-BREAK SPACE}{sign}", f" {sign}")
    return joined
