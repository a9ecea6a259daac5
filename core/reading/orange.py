"""The rows of types and roles under the header of one of Orange's .tab files."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from splitlens.core.table import Kind

_KINDS = {
    **dict.fromkeys(("c", "continuous", "n", "numeric"), Kind.NUMERIC),
    **dict.fromkeys(("d", "discrete", "categorical", "s", "string", "text"), Kind.CATEGORICAL),
    **dict.fromkeys(("t", "time"), Kind.DATE),
}
_ROLES = {role[:length]: role for role in ("class", "meta", "ignore", "weight") for length in (1, None)}


class Declaration(NamedTuple):
    kind: Kind | None
    target: bool
    left_out: str


def declarations(rows: Sequence[Sequence[str]]) -> list[Declaration]:
    """One for each column, if `rows` are Orange's three header rows; else none."""
    if len(rows) < 3:
        return []
    names, types, flags = rows
    flag_words = [word for cell in flags for word in cell.split() if "=" not in word]
    # A type may also be the list of a category's values.
    typed = all(cell in _KINDS or not cell or " " in cell for cell in types)
    # Rows of one-letter labels could pass for both rows, but they would be full.
    spelt_out = any(len(word) > 1 for word in flag_words) or (any(types) and not all(flags))
    known = any(cell in _KINDS for cell in types) or "class" in flag_words
    if not (typed and known and spelt_out and all(word in _ROLES for word in flag_words)):
        return []
    declared = []
    for _, kind, flag in zip_longest(names, types, flags, fillvalue=""):
        roles = {_ROLES.get(word) for word in flag.split()}
        aside = [f"marked {role} in the file" for role in ("meta", "ignore", "weight") if role in roles]
        aside += ["marked as text in the file"] * (kind in ("s", "string", "text"))
        listed = Kind.CATEGORICAL if " " in kind else None
        declared.append(Declaration(_KINDS.get(kind, listed), "class" in roles, aside[0] if aside else ""))
    return declared
