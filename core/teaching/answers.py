"""Judging a number that a learner typed."""

import math
import re
from decimal import Decimal
from enum import Enum

_DECIMAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", re.ASCII)
_SPELLINGS = str.maketrans({"−": "-", "–": "-", "÷": "/", "⁄": "/", "(": "", ")": ""})


class Verdict(Enum):
    RIGHT = "right"
    #: The true value, rounded so far that a guess would do as well: 0.5 for 0.48.
    VAGUE = "vague"
    WRONG = "wrong"
    UNREADABLE = "unreadable"

    @property
    def advice(self) -> str:
        """What to tell the learner about the form of an answer; nothing if it is plainly right or wrong."""
        return {
            Verdict.VAGUE: "That is close, but rounded too far. Give more digits, or a fraction.",
            Verdict.UNREADABLE: "Type a number, such as 0.25, 1/4 or 25%.",
        }.get(self, "")


def judge(typed: str, truth: float) -> Verdict:
    """Whether `typed` is `truth`: as a fraction, a percentage, or a decimal with a point or a comma.

    A rounded decimal needs two places and two significant digits, or else three significant digits.
    """
    verdicts = [_verdict(value, digits, truth) for value, digits in _readings(typed)]
    return next((verdict for verdict in Verdict if verdict in verdicts), Verdict.UNREADABLE)


def read_numbers(typed: str) -> list[float]:
    """What `typed` may mean: nothing, one number, or two ("1,250")."""
    return [value for value, _ in _readings(typed)]


def _verdict(value: float, digits: Decimal | None, truth: float) -> Verdict:
    miss, size = abs(value - truth), abs(truth)
    if miss <= (1e-9 * size or 1e-12):
        return Verdict.RIGHT
    if digits is None:
        return Verdict.WRONG
    significant, places = len(digits.as_tuple().digits), -int(digits.as_tuple().exponent)
    rounded = miss <= 10.0 ** min(-places, 300) / 2 * (1 + 1e-9)
    if significant < 2 or (significant < 3 and places < 2):
        # "0" and "1" are the ends of a scale, so they are other answers and not roundings.
        return Verdict.VAGUE if rounded and (places > 0 or size > 1.5) else Verdict.WRONG
    # Working with three places at each step moves the last of them: textbooks give 0.246 for 0.2467.
    carried = places > 0 and miss < min(0.001 * max(size, 1), 0.03 * size) * (1 - 1e-9)
    return Verdict.RIGHT if rounded or carried else Verdict.WRONG


def _readings(typed: str) -> list[tuple[float, Decimal | None]]:
    """Each value, with its digits as they were typed, or None for a fraction of whole numbers."""
    text = re.sub(r"\s*([/%])\s*", r"\1", typed.lower().translate(_SPELLINGS).lstrip("=≈~ ").strip())
    text = re.sub(r"\s*bits?$", "", text)
    shift = -2 if text.endswith("%") else 0
    top, slash, bottom = text.removesuffix("%").partition("/")
    readings: list[tuple[float, Decimal | None]] = []
    for number in (each.scaleb(shift) for each in _decimals(top)):
        if not slash:
            readings.append((float(number), number))
        for divisor in filter(None, _decimals(bottom)):
            whole, quotient = number == number.to_integral() and divisor == divisor.to_integral(), number / divisor
            readings.append((float(quotient), None if whole else Decimal(f"{quotient:.6e}")))
    return [reading for reading in readings if math.isfinite(reading[0])]


def _decimals(text: str) -> list[Decimal]:
    spellings = [text.replace(",", "")] * bool(_THOUSANDS.fullmatch(text)) + [text.replace(",", ".")]
    return [Decimal(spelling) for spelling in spellings if _DECIMAL.fullmatch(spelling)]
