"""How long work reports its progress, is stopped, and is spread over cores."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from joblib import Parallel, delayed

Item = TypeVar("Item")
Watcher = Callable[[float], None]
WATCHER: ContextVar[Watcher] = ContextVar("watcher", default=lambda share: None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Call `watcher` with the share done as the work inside goes on. It stops the work by raising."""
    token = WATCHER.set(watcher)
    try:
        yield
    finally:
        WATCHER.reset(token)


def each(function: Callable[[Item], Any], items: Sequence[Item], parallel: bool = False) -> list[Any]:
    """`function` of every item, reporting after each. Steps within a step report their part of its share.

    Parallel work runs through joblib: on threads, unless the caller has chosen a backend such as Dask.
    """
    report, results = WATCHER.get(), list[Any]()

    def report_part(share: float) -> None:
        report((len(results) + share) / len(items))

    if parallel and len(items) > 1:
        outcomes = Parallel(n_jobs=-1, prefer="threads", return_as="generator", pre_dispatch="n_jobs")(
            delayed(function)(item) for item in items
        )
    else:
        outcomes = (function(item) for item in items)
    with watching(report_part):
        for outcome in outcomes:
            results.append(outcome)
            report_part(0)
    return results
