"""Lessons take turns to run, and the one that has run least goes first.

Python runs one thread at a time. Left to share it equally, a look-up would be as slow as the sixty fits beside it.
So one run has the turn, and a long one hands it over between two trees, folds or frames.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

STRETCH = 30  # each second of running puts a run behind those that arrive in the next 30, and no later ones
SLICE_SECONDS = 0.05  # of running, which a run may be ahead of another before it hands over
LAPSE_SECONDS = 0.2  # a run that cannot be interrupted for this long goes on beside the next


@dataclass(eq=False)
class Runner:
    rank: float = field(default_factory=time.monotonic)  # the lowest goes first
    since: float = 0.0  # when it was last called, or last asked to go on
    waited: float = 0.0  # seconds in the queue
    called: threading.Event = field(default_factory=threading.Event)


@dataclass
class Queue:
    holder: Runner | None = None
    waiting: list[Runner] = field(default_factory=list)
    lock: threading.RLock = field(default_factory=threading.RLock)

    def call_next(self) -> None:
        with self.lock:
            is_free = self.holder is None or time.monotonic() - self.holder.since > LAPSE_SECONDS
            if is_free and self.waiting:
                self.holder = min(self.waiting, key=lambda runner: runner.rank)
                self.waiting.remove(self.holder)
                self.holder.since = time.monotonic()
                self.holder.called.set()

    def may_go_on(self, runner: Runner) -> bool:
        with self.lock:
            is_overtaken = any(other.rank < runner.rank - STRETCH * SLICE_SECONDS for other in self.waiting)
            return self.holder is runner and not is_overtaken

    def join(self, runner: Runner) -> None:
        with self.lock:
            runner.called.clear()
            self.waiting.append(runner)
            if self.holder is runner:
                self.holder = None
            self.call_next()

    def leave(self, runner: Runner) -> None:
        with self.lock:
            runner.called.clear()
            if runner in self.waiting:
                self.waiting.remove(runner)
            if self.holder is runner:
                self.holder = None
            self.call_next()


QUEUE = Queue()
CURRENT: ContextVar[Runner | None] = ContextVar("runner", default=None)


@contextmanager
def taking_turns(on_wait: Callable[[], None]) -> Iterator[None]:
    """Do the work inside in turns. Outside this, the functions below do nothing."""
    token = CURRENT.set(Runner())
    try:
        take(on_wait)
        yield
    finally:
        give_up()
        CURRENT.reset(token)


def take(on_wait: Callable[[], None]) -> None:
    """Go on once it is this run's turn. `on_wait` is called five times a second until then, and may raise."""
    runner, now = CURRENT.get(), time.monotonic()
    if runner is None:
        return
    if runner.called.is_set():
        runner.rank += STRETCH * (now - runner.since)
        runner.since = now
    if QUEUE.may_go_on(runner):
        return
    QUEUE.join(runner)
    while not runner.called.wait(LAPSE_SECONDS):
        on_wait()
        QUEUE.call_next()
    runner.waited += time.monotonic() - now


def give_up() -> None:
    """Before waiting for anything else. `take` resumes."""
    if runner := CURRENT.get():
        QUEUE.leave(runner)


def seconds_waited() -> float:
    """How long this run has stood in the queue, which tells how busy the server is."""
    runner = CURRENT.get()
    return runner.waited if runner else 0.0
