"""Boxes for numbers, which announce a value only once it has been typed in full."""

from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QDoubleSpinBox, QSpinBox

from splitlens.core.formatting import number_text


class Whole(QSpinBox):
    def __init__(self, least: int, least_means: str = "", most: int = 2**31 - 1) -> None:
        super().__init__(minimum=least, maximum=most)
        self.setSpecialValueText(least_means)
        self.setKeyboardTracking(False)


class Limit(Whole):
    """One below the least limit stands for none."""

    def __init__(self, least: int) -> None:
        super().__init__(least - 1, "No limit")

    @property
    def limit(self) -> int | None:
        return None if self.value() == self.minimum() else self.value()


class Decimal(QDoubleSpinBox):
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
