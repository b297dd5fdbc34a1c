"""Run many tasks on all cores, in order, without ever queueing them all."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, nullcontext
from typing import TypeVar

from shapedesk.core.progress import Progress

Task = TypeVar("Task")
Result = TypeVar("Result")

_blas_lock, _blas_limit = threading.Lock(), ExitStack()
_blas_users = 0


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep BLAS to one thread. That holds for the whole process, so the last of the jobs to end lifts it."""
    from threadpoolctl import threadpool_limits

    global _blas_users
    with _blas_lock:
        if not _blas_users:
            _blas_limit.enter_context(threadpool_limits(1, "blas"))
        _blas_users += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_users -= 1
            if not _blas_users:
                _blas_limit.close()


def in_parallel(
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    progress: Progress,
    jobs: int | None = None,
    executor: Executor | None = None,
) -> Iterator[Result]:
    """Yield `work(task)` for each task, from `jobs` threads or from the caller's own executor."""
    jobs = jobs or cores()
    waiting: deque[Future[Result]] = deque()

    def oldest() -> Result:
        progress.check()
        while wait([waiting[0]], timeout=0.05).not_done:
            progress.check()
        return waiting.popleft().result()

    with nullcontext(executor) if executor else ThreadPoolExecutor(jobs) as pool:
        try:
            for task in tasks:
                waiting.append(pool.submit(work, task))
                if len(waiting) >= 4 * jobs:
                    yield oldest()
            while waiting:
                yield oldest()
        finally:
            for future in waiting:
                future.cancel()
