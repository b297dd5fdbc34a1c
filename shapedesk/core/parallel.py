"""Run many tasks on all cores, in order, without ever queueing them all."""

import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import TypeVar

from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import Progress

Task = TypeVar("Task")
Result = TypeVar("Result")


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class SharedContext:
    """Holds a process-wide setting while any thread needs it. The last thread to leave restores it."""

    def __init__(self, setting: Callable[[], AbstractContextManager]) -> None:
        self._setting, self._stack = setting, ExitStack()
        self._lock, self._users = threading.Lock(), 0

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._users:
                self._stack.enter_context(self._setting())
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._stack.close()


@SharedContext
def serial_blas() -> AbstractContextManager:
    """Limit BLAS to one thread within a `with` block."""
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1, "blas")


@SharedContext
@contextmanager
def rare_collections() -> Iterator[None]:
    """Look for cycles less often within a `with` block.

    A large table makes millions of short-lived rows, and by default every loaded library is searched again
    for each few thousand of them.
    """
    usual = gc.get_threshold()
    gc.set_threshold(usual[0] and max(usual[0], 100_000))  # 0 is never
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextmanager
def worker_processes(jobs: int, waits: Callable[[], bool] = lambda: True) -> Iterator[Executor]:
    """A pool for work that holds the GIL. Its workers end with this process, however that ends.

    `waits` says, at the end, whether to wait for the tasks that are under way.
    """
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(jobs, get_context("spawn"), _start_worker)
    try:
        yield pool
    finally:
        pool.shutdown(waits(), cancel_futures=True)


def in_child_process(work: Callable[[Callable[[int], None]], object], progress: Progress) -> None:
    """Run `work(advance)` in a process of its own, which a stop ends at once, whatever it is waiting for.

    A `ShapedeskError` or an `OSError` is raised here as it was there. If the process ends in any other way
    than by finishing, that is a `ChildProcessError`.
    """
    from multiprocessing import get_context

    context = get_context("spawn")
    inbox, outbox = context.Pipe(duplex=False)
    child = context.Process(target=_report_on, args=(work, outbox.send))
    child.start()
    outbox.close()
    try:
        while True:
            while not inbox.poll(0.05):
                progress.check()
            if (message := inbox.recv()) is None:
                return
            if isinstance(message, Exception):
                raise message
            progress.advance(message)
    except EOFError:
        raise ChildProcessError("it was ended from outside, perhaps for lack of memory") from None
    finally:
        child.kill()
        child.join()
        inbox.close()


def _report_on(work: Callable[[Callable[[int], None]], object], send: Callable[[object], None]) -> None:
    _start_worker()
    try:
        work(send)
    except (ShapedeskError, OSError) as error:
        send(error)
    except Exception as error:
        send(ChildProcessError(f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}"))
    else:
        send(None)


def _start_worker() -> None:
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl+C
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    threading.Thread(target=end_with_parent, daemon=True).start()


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
