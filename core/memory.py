"""Refusing work that will not fit in memory, and giving back what is no longer used."""

import ctypes
import platform
from functools import cache

import psutil

from splitlens.core.errors import SplitlensError

_WORTH_ASKING = 50 * 10**6
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def require_memory(needed: float, what: str, advice: str) -> None:
    """`needed` is in bytes."""
    if needed > _WORTH_ASKING and needed > (free := psutil.virtual_memory().available):
        raise SplitlensError(
            f"{what} needs about {needed / 1e9:,.1f} GB more memory, and {free / 1e9:,.1f} GB is free. {advice}"
        )


@cache
def physical_memory() -> int:
    """In bytes."""
    return int(psutil.virtual_memory().total)


def share_one_heap() -> None:
    """glibc gives each thread a heap of its own, and the room freed in one is lost to the others."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def return_free_memory() -> None:
    """Allocators keep what was freed, which over many tables adds up to hundreds of megabytes."""
    import pyarrow

    pyarrow.default_memory_pool().release_unused()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
