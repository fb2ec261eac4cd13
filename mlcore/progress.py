"""How long work reports its progress, is stopped, and is spread over cores."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from typing import Any, TypeVar

from joblib import Parallel, delayed

Item = TypeVar("Item")
Watcher = Callable[[float], None]
WATCHER: ContextVar[Watcher] = ContextVar("watcher", default=lambda share: None)
WORKERS: ContextVar[int] = ContextVar("workers", default=-1)  # as joblib's n_jobs
IS_IDLE = ContextVar("is_idle", default=False)  # tells a watcher that the reporting thread only waits for its workers
SECONDS_BETWEEN_REPORTS = 0.1


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Call `watcher` with the share done as the work inside goes on. It stops the work by raising."""
    token = WATCHER.set(watcher)
    try:
        yield
    finally:
        WATCHER.reset(token)


@contextmanager
def on_workers(count: int) -> Iterator[None]:
    """Spread the parallel work inside over so many cores, each of which needs memory of its own."""
    token = WORKERS.set(count)
    try:
        yield
    finally:
        WORKERS.reset(token)


def checkpoint() -> None:
    """A place where long work can be stopped, though it cannot tell how far it has come."""
    WATCHER.get()(0)


def each(function: Callable[[Item], Any], items: Sequence[Item], parallel: bool = False) -> list[Any]:
    """`function` of every item, reporting after each. Steps within a step report their part of its share.

    Parallel work runs through joblib: on threads, unless the caller has chosen a backend such as Dask.
    """
    report, results = WATCHER.get(), list[Any]()

    def report_part(share: float) -> None:
        report((len(results) + share) / len(items))

    if not parallel or len(items) < 2 or WORKERS.get() == 1:
        for item in items:
            with watching(report_part):
                results.append(function(item))
            report_part(0)
        return results

    errors: list[BaseException] = []  # a plain list, which any backend can send to its workers
    steps = (delayed(until_stopped)(function, item, errors) for item in items)
    # Made on this thread, where the caller chose the backend, and read on another, so that this one goes on reporting.
    pool = Parallel(n_jobs=WORKERS.get(), prefer="threads", return_as="generator", pre_dispatch="n_jobs")

    def gather() -> None:
        for outcome in pool(steps):
            results.append(outcome)

    with ThreadPoolExecutor(1) as reader:
        gathering = reader.submit(gather)
        idle = copy_context()
        idle.run(IS_IDLE.set, True)
        try:
            while not gathering.done():
                idle.run(report_part, 0)
                wait([gathering], SECONDS_BETWEEN_REPORTS)
            gathering.result()
            report_part(0)
        except BaseException as error:  # raised below, once the workers have ended, so that none runs on unseen
            errors.append(error)
    if errors:
        raise errors[0]
    return results


def until_stopped(function: Callable[[Item], Any], item: Item, errors: list[BaseException]) -> Any:
    """A worker's step, which is given up at its next report once the caller has stopped."""

    def check(share: float) -> None:
        if errors:
            raise CancelledError

    with watching(check), suppress(CancelledError):
        check(0)
        return function(item)
    return None
