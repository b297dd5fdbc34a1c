"""The decorators for numba kernels."""

from collections.abc import Callable
from typing import Any

import numba


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Compile on first use, serial and without the GIL, so that kernels can run on a thread pool."""
    options = {"nogil": True, "error_model": "numpy", **options}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # no folder is writable, so each run compiles for itself
        return numba.njit(**options)(function)


def inner_kernel(function: Callable[..., Any]) -> Any:
    """A function that only kernels call. It makes no arrays, so it need not count references to any."""
    return numba.njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False)(
        function
    )
