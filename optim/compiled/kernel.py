"""The decorator of every compiled function."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

from numba import njit

_Function = TypeVar("_Function", bound=Callable[..., Any])

_KERNEL: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
_HELPER: dict[str, Any] = _KERNEL | {"forceinline": True}
_SHARED_CODE = crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


def kernel(function: _Function) -> _Function:
    """Compile on first use, run without the GIL, and cache on disk where a folder is writable."""
    # numba checks a cached function against its own file alone, so after an upgrade it would
    # keep the old code of this package. The name is part of the cache's key.
    function.__qualname__ += f"_{_SHARED_CODE:08x}"
    try:
        return cast(_Function, njit(cache=True, **_KERNEL)(function))
    except RuntimeError:
        return cast(_Function, njit(**_KERNEL)(function))


def helper(function: _Function) -> _Function:
    """Compile as part of the kernels that call it."""
    return cast(_Function, njit(**_HELPER)(function))
