"""Results kept between runs, within the budget.

Visitors share one store. Once a visitor has an upload, all that they compute goes to a store of their own,
which ends with the upload; so nothing that derives from an upload can reach anyone else.
"""

import dataclasses
import hashlib
import pickle
import types
from collections.abc import Callable, Hashable
from typing import Any, ParamSpec, TypeVar

import numpy as np
import pandas as pd

from mlcore.problem import Problem, frame_digest
from mlui.server import budget, queue, upload
from mlui.server.needs import need_of
from mlui.server.stores import Store

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
ENTRY_BYTES = 4096  # a floor for keys and object headers, which a pickle's length leaves out
FRAME_BYTES = 2**17  # pickle writes small objects in frames of less than this, and a large one by itself
SHARED = Store(in_use_bytes=40 * 2**20)  # without these, every move of a class would be a new fit


def cached(function: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
    """`function(*args, **kwargs)`, computed once. The result is shared: read it, never change it."""
    return look_up(False, function, args, kwargs)


def heavy(function: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
    """The same, for work of a tenth of a second or more, which waits for its turn."""
    return look_up(True, function, args, kwargs)


def keeper(is_slow: bool, function: Callable[..., Any], *args: Any) -> Any:
    """For `mlcore.memo`, so that what `mlcore` keeps between answers is in this cache too."""
    return (heavy if is_slow else cached)(function, *args)


def look_up(is_slow: bool, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    key = freeze((function, args, kwargs))
    store = own_store() if upload.current() else SHARED
    if entry := SHARED.get(key) or store.get(key):
        return entry.value
    with queue.holding(store.lock_for(key)):
        if entry := store.get(key):
            return entry.value
        with queue.job(need_of(function, args, kwargs, is_slow), is_slow):
            value = function(*args, **kwargs)
            store.put(key, value, size_of(value, given=[*args, *kwargs.values()]))
    budget.trim_caches()
    return value


def own_store() -> Store:
    """Kept with the upload itself, so that replacing or removing the upload frees all that came from it."""
    derived = upload.derived()
    return derived.get("cache") or derived.setdefault("cache", Store())


def freeze(value: Any) -> Hashable:
    """A key made from all of a value's content."""
    if value is None or isinstance(value, str | int | float | range | bytes | np.generic | pd.Timestamp):
        return value
    if isinstance(value, list | tuple):
        return tuple(map(freeze, value))
    if isinstance(value, dict):
        return tuple((key, freeze(item)) for key, item in value.items())
    if isinstance(value, Problem | upload.Reading):
        return value.digest
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value.shape, value.dtype.str, hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, pd.DataFrame | pd.Series):
        return frame_digest(pd.DataFrame(value))
    if isinstance(value, types.FunctionType) and "<" not in value.__qualname__ and value.__module__ != "__main__":
        return value
    if isinstance(value, types.MethodType):
        return freeze([value.__self__, value.__func__])
    if isinstance(value, type):
        return value
    if dataclasses.is_dataclass(value):
        return freeze(
            [type(value), *(getattr(value, field.name) for field in dataclasses.fields(value) if field.compare)]
        )
    raise TypeError(f"A {type(value).__name__} cannot be part of a cache key; a function must be a module's own.")


def size_of(value: Any, given: list[Any]) -> int:
    """About the bytes that a value adds to those of the arguments that it came from."""
    problems = [getattr(argument, "problem", None) for argument in given if dataclasses.is_dataclass(argument)]
    lent = [*given, *problems]
    numbers = [each.cells.numbers for each in lent if isinstance(each, Problem) and "cells" in vars(each)]
    sizes, borrowed = [ENTRY_BYTES], {id(each) for each in (*lent, *numbers)}

    class Scale(pickle.Pickler):
        def reducer_override(self, item: Any) -> Any:
            is_free = id(item) in borrowed or (isinstance(item, types.FunctionType) and "<" in item.__qualname__)
            if is_free and item is not int:
                return int, ()
            if isinstance(item, np.ndarray) and isinstance(item.base, np.ndarray) and item.base.nbytes > item.nbytes:
                return int, (item.base,)  # a slice keeps alive all that it was cut from
            return NotImplemented

    def count(piece: Any) -> None:
        size = memoryview(piece).nbytes
        sizes.append(size if size > FRAME_BYTES else 3 * size)  # small objects take several times their pickled length

    stream = types.SimpleNamespace(write=count)  # it keeps nothing, or weighing a result would take as much again
    Scale(stream, 5, buffer_callback=lambda buffer: sizes.append(memoryview(buffer).nbytes)).dump(value)
    return sum(sizes)
