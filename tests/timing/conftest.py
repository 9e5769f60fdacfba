import ctypes
import gc
import sys
import threading
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

import bench
from bench.running.provenance import hardware

QUICK = 2  # seconds; slower work is run only once


@pytest.fixture(params=["small", "large"])
def size(request):
    """The small size comes first, and so also loads libraries and compiles."""
    return request.param


@pytest.fixture(scope="session")
def a101():
    return bench.load_dataset("A101")


@pytest.fixture
def timed(benchmark, size):
    """Benchmarks `work`, records what the timing page needs, and returns its result."""

    def run(group, name, windows, work, **facts):
        benchmark.group = group
        benchmark.extra_info.update(name=name, size=size, windows=windows, **facts)
        benchmark.extra_info["hardware"] = hardware()
        if benchmark.disabled:
            return benchmark(work)
        if size == "small":
            work()
        with peak_memory(benchmark.extra_info):
            result = benchmark.pedantic(work)
        for _ in range(2 * (benchmark.stats.stats.min < QUICK)):
            started = time.perf_counter()
            work()
            benchmark.stats.update(time.perf_counter() - started)
        return result

    return run


@contextmanager
def peak_memory(record):
    gc.collect()
    if sys.platform == "linux":  # or memory that earlier work freed would be reused unseen
        ctypes.CDLL(None).malloc_trim(0)
    process, finished = psutil.Process(), threading.Event()

    def resident():
        total = 0
        for member in (process, *process.children(recursive=True)):
            with suppress(psutil.Error):
                total += member.memory_info().rss
        return total

    samples = [resident()]

    def watch():
        while not finished.wait(0.02):
            samples.append(resident())

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
    record["megabytes"] = (max(*samples, resident()) - samples[0]) / 1e6
