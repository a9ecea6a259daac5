"""The functions that the Python export copies into its file. They may use only the standard library.

Each reads a value as `core.reading.conform` does, which a test checks row by row.
"""

import re
import unicodedata
from datetime import datetime, timedelta
from typing import Any

# The export defines these again, ahead of the functions.
BLANKS: set[str] = set()
PLACEHOLDERS: set[str] = set()


def _text(value: Any, blanks: Any = ()) -> Any:
    """The value as trimmed text, or None for a blank."""
    text = "" if value is None else str(value).strip().strip("\0\x1a\u200b\ufeff")
    if not text or text.lower() in BLANKS or text in ("NA", "na", "NaT"):
        return None
    return None if blanks and not _keys(text).isdisjoint(key for blank in blanks for key in _keys(blank)) else text


def _keys(text: str) -> Any:
    """What is the same however a label is typed: it less its case and spacing, and the number that it is."""
    key = " ".join(unicodedata.normalize("NFKD", text).lower().split())
    keys: set[Any] = {re.sub(r"(?<=[^\W\d_])\.$", "", re.sub(r" ?([-/,]) ?", r"\1", key))}
    if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", text) and abs(float(text)) < 2**53:
        keys.add(float(text))
    elif text.lower() in ("true", "false"):
        keys.add(float(text.lower() == "true"))
    return keys


def _number(value: Any, decimal: str = ".", blanks: Any = ()) -> float:
    """NaN for a blank, which is neither above nor below any threshold."""
    text = _text(value, blanks)
    if text is None or text.lower() in PLACEHOLDERS:
        return float("nan")
    if not isinstance(value, str):
        return float(value)
    text, group = re.sub("[$€£¥%]", "", text).strip(), "," if decimal == "." else "."
    if re.fullmatch(rf"[-+]?[1-9]\d?\d?([{group}]\d\d\d)+([{decimal}]\d*)?", text):
        text = text.replace(group, "")
    return 0.0 if text == "-" else float(text.replace(decimal, "."))  # accounts write zero as $-


def _date(value: Any, day_first: Any = None, blanks: Any = ()) -> float:
    """Seconds since 1970 in UTC, or NaN for a blank."""
    text = _text(value, blanks)
    if text is None or text.lower() in PLACEHOLDERS:
        return float("nan")
    if re.fullmatch(r"\d{9,11}(\.\d*)?", text):
        return float(text)
    if day_first is not None and (found := re.fullmatch(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(.*)", text)):
        day, month = found.group(1, 2) if day_first else found.group(2, 1)
        text = f"{found[3]}-{month:0>2}-{day:0>2}{found[4]}"
    moment = datetime.fromisoformat(text.replace("Z", "+00:00"))
    return (moment.replace(tzinfo=None) - (moment.utcoffset() or timedelta()) - datetime(1970, 1, 1)).total_seconds()


def _labeller(labels: Any, blanks: Any = ()) -> Any:
    """A function that gives the label that a value spells; its own text if it spells none; None for a blank."""
    known, owners = set(labels), dict[Any, Any]()
    for label in labels:
        for key in _keys(label):
            owners.setdefault(key, []).append(label)

    def read(value: Any) -> Any:
        if isinstance(value, str) and value.strip() in known:
            return value.strip()
        text = _text(value, blanks)
        if text is None or text in known:
            return text
        keys = sorted(_keys(text.removesuffix(" 00:00:00")), key=lambda key: isinstance(key, float))
        return next((owners[key][0] for key in keys if len(owners.get(key, ())) == 1), text)

    return read
