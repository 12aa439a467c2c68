"""Worker processes and signals for the bilby sampler."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

import numpy as np

from knell._arrays import Array

Batch = Callable[[Array], Array]

# Few enough that a stop need not wait long for the workers.
_POINTS_PER_TASK = 32

_function_of_worker: Batch


def _start_worker(function: Batch) -> None:
    global _function_of_worker
    _function_of_worker = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent stops its workers.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _work(points: Array) -> Array:
    return _function_of_worker(points)


def _spread(pool: Any, function: Batch) -> Batch:
    def evaluate(points: Array) -> Array:
        tasks = np.split(points, range(_POINTS_PER_TASK, len(points), _POINTS_PER_TASK))
        return np.concatenate(list(pool.map(function, tasks)))

    return evaluate


@contextmanager
def in_parallel(function: Batch, process_count: int, pool: Any) -> Iterator[Batch]:
    """The function, spread over the user's pool if there is one, or else over new processes."""
    if pool is not None:
        yield _spread(pool, function)
    elif process_count <= 1:
        yield function
    else:
        own = ProcessPoolExecutor(process_count, initializer=_start_worker, initargs=(function,))
        try:
            yield _spread(own, _work)
        finally:
            own.shutdown(cancel_futures=True)


@contextmanager
def exit_on_signals(exit_code: int) -> Iterator[None]:
    """Raises SystemExit on the signals by which bilby's samplers are stopped."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGALRM) if on_main_thread else ()
    previous = {each: signal.signal(each, lambda *_: sys.exit(exit_code)) for each in numbers}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)
