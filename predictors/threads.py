"""The thread budget. Threads change how long a fit takes, never its result."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

_budget: ContextVar[int | None] = ContextVar("thread_budget", default=None)


def thread_count() -> int:
    """The threads that this fit may use: its budget, else OMP_NUM_THREADS, else every core."""
    # OpenMP takes a list, with a number for each level of nesting, and ignores what is invalid.
    outermost = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return _budget.get() or (outermost.isdecimal() and int(outermost)) or cpu_count()


@contextmanager
def thread_budget(threads: int | None) -> Iterator[None]:
    token = _budget.set(threads)
    try:
        yield
    finally:
        _budget.reset(token)


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Map `work`, which should release the GIL, over `items` within the budget."""
    items = list(items)
    threads = min(thread_count(), len(items))
    if threads <= 1:
        return [work(item) for item in items]
    pool = ThreadPoolExecutor(
        threads, initializer=_budget.set, initargs=(thread_count() // threads,)
    )
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)


def blocks(rows: int, size: int) -> list[slice]:
    """Row ranges of a fixed size, so that rounding does not depend on the thread count."""
    return [slice(start, min(start + size, rows)) for start in range(0, rows, size)]


def serial_blas() -> AbstractContextManager[Any]:
    """BLAS sums in another order with more threads, so it gets one and `in_threads` the rest."""
    return _pools().limit(limits=1, user_api="blas")


@cache
def _pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  The controller sees only the libraries loaded before it.

    return ThreadpoolController()
