"""Where cached results are kept, and which of them go first when the budget needs their room."""

import threading
import time
import weakref
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

# A score or a choice of settings takes little room, and may need a whole fit to make again. So the latest ones stay.
KEPT_BYTES = 2**22  # in each store; none of them is over an eighth of it
LATELY_SECONDS = 120
LOCK = threading.RLock()
STORES: weakref.WeakSet["Store"] = weakref.WeakSet()


@dataclass
class Entry:
    value: Any
    size: int
    used: float = field(default_factory=time.monotonic)


class Store:
    def __init__(self, in_use_bytes: int = 0) -> None:
        """So many bytes of the results that were used lately stay too, whatever needs their room."""
        self.in_use_bytes = in_use_bytes
        self.entries: dict[Hashable, Entry] = {}
        self.size = 0
        # Dropping a result frees nothing while a page or a visitor holds it, and to make it again would double it.
        self.dropped: weakref.WeakValueDictionary[Hashable, Any] = weakref.WeakValueDictionary()
        self.in_progress: weakref.WeakValueDictionary[Hashable, threading.Semaphore] = weakref.WeakValueDictionary()
        with LOCK:
            STORES.add(self)

    def get(self, key: Hashable) -> Entry | None:
        if entry := self.entries.get(key):
            entry.used = time.monotonic()
            return entry
        with LOCK:
            value = self.dropped.get(key)
        return None if value is None else Entry(value, 0)

    def put(self, key: Hashable, value: Any, size: int) -> None:
        with LOCK:
            self.remove(key)
            self.entries[key] = Entry(value, size)
            self.size += size

    def remove(self, key: Hashable) -> None:
        with LOCK:
            if entry := self.entries.pop(key, None):
                self.size -= entry.size
                with suppress(TypeError):  # a number, a tuple or a dict cannot be referred to weakly
                    self.dropped[key] = entry.value

    def evictable(self) -> Iterator[tuple[Hashable, Entry]]:
        kept, lately = 0, time.monotonic() - LATELY_SECONDS
        for key, entry in sorted(self.entries.items(), key=lambda item: -item[1].used):
            room = max(KEPT_BYTES, self.in_use_bytes if entry.used > lately else 0)
            if entry.size <= room // 8 and kept + entry.size <= room:
                kept += entry.size
            else:
                yield key, entry

    def lock_for(self, key: Hashable) -> threading.Semaphore:
        """Held by whoever is computing `key`, so that a class that opens one link computes it once."""
        with LOCK:
            return self.in_progress.setdefault(key, threading.Semaphore())


def total_bytes() -> int:
    with LOCK:
        return sum(store.size for store in STORES)


def evictable_bytes() -> int:
    with LOCK:
        return sum(entry.size for store in STORES for _, entry in store.evictable())


def evict(size: int, spared_seconds: float = 0) -> int:
    """Drop results of about so many bytes from all stores, and give the bytes dropped.

    The largest product of size and idle time goes first, so one analyst's forest goes before a class's many small
    results. Those used in the last `spared_seconds` stay.
    """
    with LOCK:
        now, dropped = time.monotonic(), 0
        held = [(store, key, entry) for store in STORES for key, entry in store.evictable()]
        for store, key, entry in sorted(held, key=lambda one: one[2].size * (one[2].used - now)):
            if dropped < size and now - entry.used >= spared_seconds:
                store.remove(key)
                dropped += entry.size
    return dropped
