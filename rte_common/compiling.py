"""Compile a function with numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function, **choices: Any) -> _Function:
    """It frees the interpreter's lock, and is kept on disk wherever a folder can be written."""
    try:
        return cast(_Function, numba.njit(cache=True, nogil=True, **choices)(function))
    except RuntimeError:
        return cast(_Function, numba.njit(nogil=True, **choices)(function))
