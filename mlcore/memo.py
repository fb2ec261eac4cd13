"""Work on a problem that is done once. By default its result stays with the problem; a server lends its own cache."""

from collections.abc import Callable, Hashable
from contextvars import ContextVar
from typing import Any, TypeVar

from cachetools import LRUCache

from mlcore.problem import Problem

Result = TypeVar("Result")
MOST_KEPT = 32


def keep_with_problem(is_slow: bool, function: Callable[..., Any], problem: Problem, *arguments: Hashable) -> Any:
    kept = vars(problem).setdefault("memo", LRUCache(MOST_KEPT))
    key = (function, *arguments)
    result = kept.get(key)
    if result is None:
        result = kept[key] = function(problem, *arguments)
    return result


KEEPER: ContextVar[Callable[..., Any]] = ContextVar("keeper", default=keep_with_problem)


def once(function: Callable[..., Result], problem: Problem, *arguments: Hashable, is_slow: bool = False) -> Result:
    """`function(problem, *arguments)`, computed once. A server queues work that `is_slow`."""
    return KEEPER.get()(is_slow, function, problem, *arguments)
