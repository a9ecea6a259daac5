"""Dataclasses as plain JSON values and back, guided by their type hints. Only the hinted types are ever built."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

_hints = cache(get_type_hints)


def to_plain(value: Any, put_array: Callable[[NDArray[Any]], str]) -> Any:
    """`put_array` stores an array elsewhere, and gives the name that stands for it."""
    if is_dataclass(value):
        return {field.name: to_plain(getattr(value, field.name), put_array) for field in fields(value)}
    if isinstance(value, np.ndarray):
        return put_array(value)
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Mapping):
        return [to_plain(pair, put_array) for pair in value.items()]
    if isinstance(value, tuple):
        return [item if type(item) is str else to_plain(item, put_array) for item in value]
    if value is None or isinstance(value, str | int | float):
        return value
    raise TypeError(f"A project cannot hold a {type(value).__name__}.")


def from_plain(hint: Any, plain: Any, get_array: Callable[[str], NDArray[Any]]) -> Any:
    """Raises `TypeError` or `ValueError` where `plain` does not fit `hint`. An absent field takes its default."""
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        for choice in arguments:
            try:
                return from_plain(choice, plain, get_array)
            except (TypeError, ValueError):
                continue
    elif origin is Literal:
        if plain in arguments:
            return plain
    elif origin in (str, int, float, bool, NoneType):
        if type(plain) is origin or (origin is float and type(plain) is int):
            return plain
    elif origin is np.ndarray and isinstance(plain, str):
        return get_array(plain)
    elif issubclass(origin, Enum):
        return origin(plain)
    elif is_dataclass(origin) and isinstance(plain, dict):
        known = [name for name in _hints(hint) if name in plain]
        return hint(**{name: from_plain(_hints(hint)[name], plain[name], get_array) for name in known})
    elif issubclass(origin, Mapping) and isinstance(plain, list):
        return dict(from_plain(tuple[arguments], pair, get_array) for pair in plain)  # type: ignore[valid-type]
    elif origin is tuple and isinstance(plain, list):
        if arguments == (str, ...) and set(map(type, plain)) <= {str}:
            return tuple(plain)
        each = arguments[:1] * len(plain) if arguments[-1] is ... else arguments
        return tuple(from_plain(kind, item, get_array) for kind, item in zip(each, plain, strict=True))
    raise TypeError(f"{plain!r:.40} is out of place")
