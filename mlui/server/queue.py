"""Slow work: it waits its turn in sight of the visitor, shows its progress, and stops when superseded."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mlcore import progress
from mlui import state
from mlui.text import t

# Lessons and analyses queue apart, so that an analyst's minute never holds up a class.
LESSON_LANE = threading.Semaphore(2)
ANALYSIS_LANE = threading.Semaphore(1)
QUIET_SECONDS = 0.3


def lane() -> threading.Semaphore:
    run = state.run()
    return ANALYSIS_LANE if run.is_analysis and run.private else LESSON_LANE


@contextmanager
def status(key: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share done. A bar appears once the wait is long enough to notice."""
    started = last_shown = time.monotonic()

    def report(share: float) -> None:
        nonlocal last_shown
        state.stop_if_superseded()
        if time.monotonic() - last_shown > QUIET_SECONDS:
            last_shown = time.monotonic()
            state.run().slots["status"].progress(min(share, 1.0), t(key))

    yield report
    if last_shown > started:
        state.run().slots["status"].empty()


@contextmanager
def turn(queue: threading.Semaphore | None) -> Iterator[None]:
    if queue is None:
        yield
        return
    acquired = False
    try:
        with status("status.waiting") as report:
            while not (acquired := queue.acquire(timeout=0.1)):
                report(0)
        yield
    finally:
        if acquired:
            queue.release()


@contextmanager
def reporting() -> Iterator[None]:
    with status("status.working") as report, progress.watching(report):
        yield
