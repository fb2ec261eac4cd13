"""Results kept between runs, bounded in bytes.

Visitors share one store. Once a visitor has an upload, all that they compute goes to a store of their own,
which ends with the upload; so nothing that derives from an upload can reach anyone else.
"""

import dataclasses
import hashlib
import io
import pickle
import threading
import types
import weakref
from collections.abc import Callable, Hashable
from typing import Any, ParamSpec, TypeVar

import numpy as np
import pandas as pd
from cachetools import LRUCache

from mlcore.problem import Problem, frame_digest
from mlui.server import memory, queue, upload

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
SHARED_BYTES = 64 * 2**20
PRIVATE_BYTES = 256 * 2**20  # for all visitors' own stores together
ENTRY_BYTES = 4096  # a floor for keys and object headers, which a pickle's length leaves out


class Store:
    def __init__(self, most_bytes: int) -> None:
        self.entries: LRUCache = LRUCache(most_bytes, getsizeof=lambda entry: entry[1])
        self.lock = threading.Lock()
        self.in_progress: weakref.WeakValueDictionary[Hashable, threading.Semaphore] = weakref.WeakValueDictionary()

    @property
    def size(self) -> int:
        return int(self.entries.currsize)

    def get(self, key: Hashable) -> tuple[Any, int] | None:
        with self.lock:
            return self.entries.get(key)

    def put(self, key: Hashable, value: Any, size: int) -> None:
        with self.lock:  # a result too large for the store may take half of it, rather than be made again and again
            self.entries[key] = (value, min(size, self.entries.maxsize // 2))

    def turn(self, key: Hashable) -> threading.Semaphore:
        """Held by whoever is computing `key`, so that a class that opens one link computes it once."""
        with self.lock:
            return self.in_progress.setdefault(key, threading.Semaphore())


SHARED = Store(SHARED_BYTES)
PRIVATE: weakref.WeakSet[Store] = weakref.WeakSet()
PRIVATE_LOCK = threading.Lock()


def cached(function: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
    """`function(*args, **kwargs)`, computed once. The result is shared: read it, never change it."""
    return look_up(None, function, args, kwargs)


def heavy(function: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
    """The same, for work of a tenth of a second or more, which waits for its turn. One does not call another."""
    return look_up(queue.lane(), function, args, kwargs)


def keeper(is_slow: bool, function: Callable[..., Any], *args: Any) -> Any:
    """For `mlcore.memo`, so that what `mlcore` keeps between answers is in this cache too."""
    return (heavy if is_slow else cached)(function, *args)


def look_up(lane: threading.Semaphore | None, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    key = freeze((function, args, kwargs))
    store = own_store() if upload.current() else SHARED
    if entry := SHARED.get(key) or store.get(key):
        return entry[0]
    with queue.turn(store.turn(key)):
        if entry := store.get(key):
            return entry[0]
        with queue.turn(lane), queue.reporting():
            value = function(*args, **kwargs)
        store.put(key, value, size_of(value, given=[*args, *kwargs.values()]))
    if store is not SHARED:
        share_private_room()
    if lane:
        memory.give_back()
    return value


def own_store() -> Store:
    """Kept with the upload itself, so that replacing or removing the upload frees all that came from it."""
    derived = upload.derived()
    if "cache" not in derived:
        with PRIVATE_LOCK:
            PRIVATE.add(derived.setdefault("cache", Store(PRIVATE_BYTES)))
    return derived["cache"]


def share_private_room() -> None:
    """While the visitors' own stores are too large together, the largest gives up its stalest result."""
    with PRIVATE_LOCK:
        stores = list(PRIVATE)
        while sum(store.entries.currsize for store in stores) > PRIVATE_BYTES:
            largest = max(stores, key=lambda store: store.entries.currsize)
            with largest.lock:
                largest.entries.popitem()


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
    sizes, borrowed = [ENTRY_BYTES], {id(argument) for argument in (*given, *problems)}

    class Scale(pickle.Pickler):
        def reducer_override(self, item: Any) -> Any:
            is_free = id(item) in borrowed or (isinstance(item, types.FunctionType) and "<" in item.__qualname__)
            return (int, ()) if is_free and item is not int else NotImplemented

    stream = io.BytesIO()
    Scale(stream, 5, buffer_callback=lambda buffer: sizes.append(memoryview(buffer).nbytes)).dump(value)
    return sum(sizes) + 3 * stream.tell()  # small Python objects take several times their pickled length
