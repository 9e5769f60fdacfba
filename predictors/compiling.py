"""Loops that numba turns into machine code."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(**options: Any) -> Callable[[Function], Function]:
    """numba's `njit`, releasing the GIL, and cached on disk if any folder can be written."""

    def decorate(function: Function) -> Function:
        dispatcher: Any = njit(nogil=True, **options)(function)
        with suppress(RuntimeError):  # no such folder: each process compiles for itself
            dispatcher.enable_caching()
        return dispatcher

    return decorate
