"""How kernels are compiled and cached."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numpy.typing import NDArray

from splitlens.core.engine.helpers import Function

# No kernel allocates, so none needs numba's reference counting, which costs time at every call.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "_nrt": False,
    "no_cfunc_wrapper": True,
    "no_rewrites": True,
}


def _sources_digest() -> str:
    engine = Path(__file__).parent
    sources = [*sorted((engine / "kernels").glob("*.py")), engine / "helpers.py", engine.parent / "trees" / "nodes.py"]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:12]


_DIGEST = _sources_digest()


def kernel(function: Function) -> Function:
    """A serial kernel that Python calls, from any thread."""
    # numba watches only the kernel's own file. Its name is part of the cache's file name, so putting a
    # digest of every kernel file there makes an edit to a helper in another file recompile it too.
    function.__qualname__ += f"_{_DIGEST}"
    compiled: Any = numba.njit(**_OPTIONS)(function)
    # The cache goes beside the source, or else in the user's cache folder. With neither writable, each start compiles.
    with suppress(RuntimeError):
        compiled.enable_caching()
    return cast(Function, compiled)


def frozen(array: NDArray[Any], dtype: type) -> NDArray[Any]:
    """A contiguous read-only view: numba compiles a kernel again for every other flavour of array."""
    view: NDArray[Any] = np.ascontiguousarray(array, dtype=dtype).view()
    view.flags.writeable = False
    return view
