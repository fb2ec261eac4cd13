"""A visitor's job: it waits its turn in their sight, shows its progress, and stops when superseded."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import partial

from mlcore import InputError, Note, progress
from mlui import state
from mlui.server import budget, memory, turns, work
from mlui.text import t

QUIET_SECONDS = 0.3
IN_JOB = ContextVar("in_job", default=False)


@contextmanager
def status(key: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share done. A bar appears once the wait is long enough to notice."""
    started = last_shown = time.monotonic()
    done, shown = 0.0, -1.0

    def report(share: float) -> None:
        nonlocal last_shown, done, shown
        state.stop_if_superseded()
        done = max(done, min(share, 1.0))
        if done > shown and time.monotonic() - last_shown > QUIET_SECONDS and not turns.is_in_spare_time():
            last_shown, shown = time.monotonic(), done
            state.run().slots["status"].progress(done, t(key))

    try:
        yield report
    finally:
        if last_shown > started:
            state.run().slots["status"].empty()


@contextmanager
def waiting() -> Iterator[Callable[[], None]]:
    """Gives a function to call while waiting for another job. Other lessons run meanwhile."""
    with status("status.waiting") as report:

        def on_wait() -> None:
            turns.give_up()
            report(0)

        yield on_wait
        turns.take(partial(report, 0))


@contextmanager
def holding(lock: threading.Semaphore) -> Iterator[None]:
    acquired = lock.acquire(blocking=False)
    try:
        if not acquired:
            with budget.paused(), waiting() as on_wait:
                while not acquired:
                    on_wait()
                    acquired = lock.acquire(timeout=0.2)
        yield
    finally:
        if acquired:
            lock.release()


@contextmanager
def job(need: int, is_slow: bool = False, rows: int = 0) -> Iterator[None]:
    """Do the work inside within the budget, as in `with job(need=50 * MEGABYTE): ...`.

    Args:
        need: The most bytes that it takes at once.
        is_slow: It takes a tenth of a second or more, and so queues for the cores too.
        rows: Those of a file, so that a refusal can say how many would fit.
    """
    is_analysis = state.run().is_analysis
    with ExitStack() as stack:
        stack.enter_context(outermost_refusal())
        with waiting() as on_wait:
            if is_slow or need > budget.TRIFLE:
                lane = budget.ANALYSES if is_analysis else budget.LESSONS
                try:
                    stack.enter_context(budget.running(budget.Job(need, lane, is_slow, rows, work.current()), on_wait))
                except InputError as error:
                    raise MemoryError(error.note) from None
        working = stack.enter_context(status("status.working"))

        def report(share: float) -> None:
            working(share)
            if progress.IS_IDLE.get():  # trees grow without the interpreter's lock, on the core that lessons leave
                turns.give_up()
            else:
                turns.take(partial(working, share))
            if is_analysis and memory.is_nearly_out():
                raise MemoryError

        stack.enter_context(progress.watching(report))
        yield


@contextmanager
def outermost_refusal() -> Iterator[None]:
    """A lack of memory becomes an `InputError` only outside all jobs, where none can catch it and cache the result."""
    is_inner = IN_JOB.get()
    token = IN_JOB.set(True)
    try:
        yield
    except MemoryError as error:
        if is_inner:
            raise
        note = next((given for given in error.args if isinstance(given, Note)), Note("out_of_memory"))
        raise InputError(note.id, **note.values) from None
    finally:
        IN_JOB.reset(token)


def download(make: Callable[[], bytes | str], need: int) -> Callable[[], bytes | str]:
    """For `st.download_button`, which makes its file on the click, outside any run, and shows that it is waiting."""

    def make_within_budget() -> bytes | str:
        job = budget.outside_a_run(need)
        job.more_patience = budget.SENDING_SECONDS
        with budget.running(job):
            return make()

    return make_within_budget
