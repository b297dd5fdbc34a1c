"""The decorators for numba kernels."""

import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, serial and without the GIL, so that kernels can run on a thread pool."""
    # The cache is filed under the source's path, which a frozen bundle gives relative to the working folder.
    function.__code__ = function.__code__.replace(co_filename=function.__globals__["__file__"])
    compiled: Any = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # no folder is writable, so each run compiles for itself
        compiled._cache = _KernelCache(function)
    return compiled


def inner_kernel(function: Callable[..., Any]) -> Any:
    """A function that only kernels call. It makes no arrays, so it need not count references to any."""
    options: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return numba.njit(error_model="numpy", **options)(function)


class _KernelCache(FunctionCache):
    """numba's cache of machine code, made quick to load and harmless when damaged, full or out of date."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # numba would first load its whole compiler, and scipy with it, which takes most of a second.
        rtsys.initialize(target_context)
        try:
            return self._load_overload(sig, target_context)
        except Exception:  # damage can surface as almost any error
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)

    def _index_key(self, sig: Any, codegen: Any) -> tuple:
        """numba notices a change in the kernel's own file, but not in those that it calls into."""
        modules = {
            getattr(each, "py_func", each).__module__
            for each in self._py_func.__globals__.values()
            if callable(each)
        }
        files = sorted(
            Path(sys.modules[name].__file__ or "") for name in modules if name.startswith("shapedesk.")
        )
        return (
            *super()._index_key(sig, codegen),
            *(zlib.crc32(file.read_bytes()) for file in files if file.is_file()),
        )
