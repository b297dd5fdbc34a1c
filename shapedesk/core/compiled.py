"""The decorator for numba kernels."""

from collections.abc import Callable
from typing import Any

import numba


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Compile on first use, serial and without the GIL, so that kernels can run on a thread pool."""
    try:
        return numba.njit(nogil=True, cache=True, **options)(function)
    except RuntimeError:  # no folder is writable, so each run compiles for itself
        return numba.njit(nogil=True, **options)(function)
