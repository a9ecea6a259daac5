"""Refusing work that will not fit in memory, before the system kills the process for it."""

import psutil

from splitlens.core.errors import SplitlensError

_WORTH_ASKING = 50 * 10**6


def require_memory(needed: float, what: str, advice: str) -> None:
    """`needed` is in bytes."""
    if needed > _WORTH_ASKING and needed > (free := psutil.virtual_memory().available):
        raise SplitlensError(
            f"{what} needs about {needed / 1e9:,.1f} GB more memory, and {free / 1e9:,.1f} GB is free. {advice}"
        )
