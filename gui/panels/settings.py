"""The form behind the Settings button. Each change regrows the tree to the same step."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QValidator
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QFormLayout, QScrollArea, QSpinBox, QWidget

from splitlens.core.criteria import CRITERIA
from splitlens.core.formatting import number_text
from splitlens.core.settings import CLASS_CRITERIA, HEAVIEST, LIGHTEST, Settings
from splitlens.core.table import Kind
from splitlens.gui.store import Store
from splitlens.gui.widgets.basics import ElidedLabel, button, label, tooltip
from splitlens.gui.widgets.live import Live

_LIMITS = ("max_depth", "min_leaf", "max_leaves", "min_gain")


class _Decimal(QDoubleSpinBox):
    def __init__(self, least: float, most: float, step: float) -> None:
        super().__init__(decimals=30, minimum=least, maximum=most, singleStep=step)
        self.setKeyboardTracking(False)

    def textFromValue(self, value: float) -> str:
        return number_text(float(f"{value:.6g}"))

    def valueFromText(self, text: str) -> float:
        """The text shows six digits; left as it is, it stands for the whole value."""
        typed = _typed_number(text)
        return self.value() if typed is None or text == self.textFromValue(self.value()) else typed

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        typed = _typed_number(text)
        whole = typed is not None and self.minimum() <= typed <= self.maximum()
        return QValidator.State.Acceptable if whole else QValidator.State.Intermediate, text, position


def _typed_number(text: str) -> float | None:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


class SettingsPanel(QWidget):
    #: The classes are others than those that it has fields for.
    outdated = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._form = store, QFormLayout(self)
        self._form.setContentsMargins(12, 10, 12, 10)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.fields: dict[str, QComboBox | QSpinBox | QDoubleSpinBox] = {}

        self._form.addRow(label("Splitting", "caption"))
        self._choice("task", "Predict", {"classification": "Classes", "regression": "A quantity (regression)"})
        self._choice("criterion", "Criterion", {name: CRITERIA[name].title for name in CLASS_CRITERIA})
        self._choice("categories", "Categories", {"binary": "Two groups (CART)", "multiway": "A branch each (ID3)"})
        self._form.addRow(label("Limits", "caption"))
        self._number("max_depth", "Greatest depth", _whole(0, "No limit"), "The root is at depth 0.")
        self._number("min_leaf", "Fewest rows in a leaf", _whole(1), "No split may leave a smaller child.")
        self._number("max_leaves", "Most leaves", _whole(0, "No limit"), "The best splits are made first.")
        self._number("min_gain", "Least gain", _Decimal(0, 1e12, 0.01), "A node that would gain less stays a leaf.")
        self._form.addRow(label("Rows", "caption"))
        share = _whole(0, "None", most=90)
        share.setSingleStep(5)
        share.setSuffix("%")
        self._number("holdout", "Hold out", share, "Rows kept from training, in equal shares of each class.")
        self._number("seed", "Seed", _whole(0), "Decides which rows are held out.")
        self._choice("class_weights", "Class weights", {"equal": "Equal", "balanced": "Balanced", "typed": "Typed"})
        self._weights = self._weight_fields()
        defaults = {name: getattr(Settings(), name) for name in _LIMITS}
        self._clear = button("Remove the limits", lambda: store.configure("Remove the limits", **defaults), "link")
        self._form.addRow(self._clear)
        self._refresh()
        Live(self, self._refresh, store.changed)
        self.setFocusProxy(self.fields["categories"])

    def _choice(self, name: str, title: str, choices: dict[str, str]) -> None:
        box = QComboBox()
        for value, text in choices.items():
            box.addItem(text, value)
        box.activated.connect(lambda: self._changed(name, f"{title}: {box.currentText()}", box.currentData()))
        self._add(name, title, box)

    def _number(self, name: str, title: str, box: QSpinBox | QDoubleSpinBox, tip: str) -> None:
        box.setToolTip(tooltip(tip))
        box.valueChanged.connect(lambda value: self._changed(name, f"{title}: {box.text()}", value))
        self._add(name, title, box)

    def _add(self, name: str, title: str, field: QComboBox | QSpinBox | QDoubleSpinBox) -> None:
        field.setObjectName(name)
        field.setAccessibleName(title)
        field.setFixedWidth(210)
        self.fields[name] = field
        self._form.addRow(title, field)

    def _weight_fields(self) -> dict[str, _Decimal]:
        classes = self._store.document.problem.classes if self._store.document else ()
        boxes, sheet = {name: _Decimal(LIGHTEST, HEAVIEST, 0.5) for name in classes}, QWidget()
        form = QFormLayout(sheet)
        form.setContentsMargins(12, 0, 0, 0)
        for name, box in boxes.items():
            box.setAccessibleName(f"Weight of {name}")
            box.valueChanged.connect(lambda _, name=name: self._changed("class_weights", f"Weigh {name}", "typed"))
            text = ElidedLabel(name, "muted")
            text.setFixedWidth(130)
            form.addRow(text, box)
        if boxes:
            area = QScrollArea(widgetResizable=True)
            area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            area.setWidget(sheet)
            area.setFixedHeight(min(sheet.sizeHint().height(), 120))
            self._form.addRow(area)
        return boxes

    def _changed(self, name: str, undo_label: str, value: Any) -> None:
        if name == "task":
            self._store.predict(undo_label, task=value)
            return
        changes = {name: value}
        if name in ("max_depth", "max_leaves"):
            changes[name] = value or None
        elif name == "holdout":
            changes[name] = value / 100
        elif name == "class_weights":
            typed = {each: box.value() for each, box in self._weights.items()}
            changes[name] = {"equal": None, "balanced": "balanced", "typed": typed}[value]
        self._store.configure(undo_label, **changes)

    def _refresh(self) -> None:
        document = self._store.document
        if not document or not document.dataset or self._store.editing:
            return
        problem, settings = document.problem, document.settings
        if tuple(self._weights) != problem.classes:
            self.outdated.emit()
        weights = "typed" if isinstance(settings.class_weights, Mapping) else settings.class_weights or "equal"
        values = settings.as_dict() | {"task": problem.task, "class_weights": weights}
        values["holdout"] = round(settings.holdout * 100)
        shown: list[tuple[QComboBox | QSpinBox | QDoubleSpinBox, Any]]
        shown = [(field, values[name]) for name, field in self.fields.items()]
        shown += zip(self._weights.values(), problem.weights, strict=False)
        for field, value in shown:
            field.blockSignals(True)
            if isinstance(field, QComboBox):
                field.setCurrentIndex(field.findData(value))
            else:
                field.setValue(value or 0)
            field.blockSignals(False)
        self.fields["task"].setEnabled(document.dataset.table.column(problem.target).kind is Kind.NUMERIC)
        for field in (self.fields["criterion"], self.fields["class_weights"], *self._weights.values()):
            field.setEnabled(not problem.regression)
        self._clear.setEnabled(any(getattr(settings, name) != getattr(Settings(), name) for name in _LIMITS))

    # The menu that holds this form would take these as a choice of its one item, or as leaving it.

    def focusNextPrevChild(self, forward: bool) -> bool:
        stops = [stop for stop in (*self.fields.values(), *self._weights.values(), self._clear) if stop.isEnabled()]
        here = next((position for position, stop in enumerate(stops) if stop.hasFocus()), -1)
        stops[(here + (1 if forward else -1)) % len(stops)].setFocus(Qt.FocusReason.TabFocusReason)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(event.key() != Qt.Key.Key_Escape)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()


def _whole(least: int, least_means: str = "", most: int = 2**31 - 1) -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most)
    box.setSpecialValueText(least_means)
    box.setKeyboardTracking(False)
    return box
