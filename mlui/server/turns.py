"""Lessons take turns to run, and quick runs go before long ones: a multilevel feedback queue.

Python runs one thread at a time. Left to share it equally, a look-up would be as slow as the sixty fits beside it.
So one run has the turn, and a long one hands it over between two trees, folds or frames.
"""

import math
import threading
import time
from bisect import bisect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

LEVELS = (0.25, 1.2, 3.0)  # seconds of the processor, past each of which a run counts as a longer one
# At each level a run goes behind those that arrive within so many seconds of it, and behind no later ones.
DELAYS = (0, 0.7, 60, 120)
SPARE_DELAY = 180
LAPSE_SECONDS = 0.2  # a run that cannot be interrupted for this long goes on beside the next


class Busy(Exception):
    """The run has queued for longer than its present work is worth."""


@dataclass(eq=False)
class Runner:
    arrived: float
    clock: float = field(default_factory=lambda: time.thread_time())  # of its thread, when it arrived
    used: float = 0.0  # seconds of the processor
    since: float = 0.0  # when it was last called, or last asked to go on
    waited: float = 0.0  # seconds in the queue
    patience: float = math.inf  # past so many of those, `take` gives up
    is_spare: bool = False  # its page is on screen, and what is left can be done without
    called: threading.Event = field(default_factory=threading.Event)

    @property
    def rank(self) -> float:
        """The lowest goes first. Within a level the earliest runs to its end, so few fits are ever half made."""
        return self.arrived + (SPARE_DELAY if self.is_spare else DELAYS[bisect(LEVELS, self.used)])


@dataclass
class Queue:
    running: list[Runner] = field(default_factory=list)
    waiting: list[Runner] = field(default_factory=list)
    lock: threading.RLock = field(default_factory=threading.RLock)

    def call_next(self) -> None:
        with self.lock:
            # Runs that go on together slow each other, so each further one has to wait much longer.
            lapsed = time.monotonic() - LAPSE_SECONDS * len(self.running) ** 3
            if self.waiting and all(runner.since < lapsed for runner in self.running):
                first = min(self.waiting, key=lambda runner: runner.rank)
                self.waiting.remove(first)
                self.running.append(first)
                first.since = time.monotonic()
                first.called.set()

    def may_go_on(self, runner: Runner) -> bool:
        with self.lock:
            return runner in self.running and all(other.rank >= runner.rank for other in self.running + self.waiting)

    def join(self, runner: Runner) -> None:
        with self.lock:
            self.remove(runner)
            self.waiting.append(runner)
            self.call_next()

    def leave(self, runner: Runner) -> None:
        with self.lock:
            self.remove(runner)
            self.call_next()

    def remove(self, runner: Runner) -> None:
        runner.called.clear()
        for runners in (self.running, self.waiting):
            if runner in runners:
                runners.remove(runner)


QUEUE = Queue()
CURRENT: ContextVar[Runner | None] = ContextVar("runner", default=None)


@contextmanager
def taking_turns(on_wait: Callable[[], None]) -> Iterator[None]:
    """Do the work inside in turns. Outside this, the functions below do nothing."""
    token = CURRENT.set(Runner(time.monotonic()))
    try:
        take(on_wait)
        yield
    finally:
        give_up()
        CURRENT.reset(token)


def take(on_wait: Callable[[], None]) -> None:
    """Go on once it is this run's turn. `on_wait` is called at least once a second until then, and may raise."""
    runner = CURRENT.get()
    if runner is None:
        return
    runner.used = time.thread_time() - runner.clock
    runner.since = time.monotonic()
    is_called = QUEUE.may_go_on(runner)
    if not is_called:
        QUEUE.join(runner)
    while runner.waited <= runner.patience:
        if is_called:
            return
        asleep = time.monotonic()
        is_called = runner.called.wait(min(LAPSE_SECONDS * len(QUEUE.waiting), 1))  # waking a crowd is dear
        if not is_called:
            on_wait()
            QUEUE.call_next()
        runner.waited += time.monotonic() - asleep
    raise Busy


def use_spare_time(patience: float) -> None:
    """What is left of this run goes behind every page. Once it has queued for so long in all, `take` raises `Busy`."""
    if runner := CURRENT.get():
        runner.is_spare = True
        runner.patience = patience


def is_in_spare_time() -> bool:
    runner = CURRENT.get()
    return runner is not None and runner.is_spare


def opt_out() -> None:
    """The rest of this run goes on beside the others, and takes no turn."""
    give_up()
    CURRENT.set(None)


def give_up() -> None:
    """Before waiting for anything else. `take` resumes."""
    if runner := CURRENT.get():
        QUEUE.leave(runner)
