"""One budget of memory for jobs, cached results and visitors' work.

What is held is measured, and what running jobs may yet take is what they stated. A job starts when its own need fits
beside both. Until then cached results give way, then the work of absent visitors, and then the job waits for others to
end. With none left to wait for, it is refused.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum, auto

from joblib import cpu_count

from mlcore import InputError, progress
from mlcore.tables.limits import MEGABYTE
from mlui.server import memory, stores, work
from mlui.server.room import make_room, spare_bytes

AT_REST = 300 * MEGABYTE  # the libraries and the sample tables
RESERVE = 50 * MEGABYTE  # analyses leave this much to lessons, which therefore never wait for one
CLASS_SECONDS = 120  # with no lesson for this long, an analysis may have the reserve rather than be refused
TRIFLE = 4 * MEGABYTE  # quick work that needs less comes out of the reserve
CACHE_SHARE, MOST_CACHE = 0.4, 1024 * MEGABYTE  # of the capacity, even while no job needs the room
IN_USE_SECONDS = 10  # a result this fresh gives way only to a job
PATIENCE_SECONDS = 0.7  # a page that is being drawn may yet let go of a result that was dropped
SENDING_SECONDS = 10  # a download waits this much longer, for one that is still on its way to a browser
RETRY_SECONDS = 1.0  # between two tries to make room, each of which trims the heap and stalls every thread
MOST_WORKERS = 10
MOST_ANALYSES, HEAD_START_SECONDS = 2, 1.0  # a slow one that has had its head start lets a second, maybe quick, begin


class Lane(Enum):
    """A job waits only for others in its own lane."""

    LESSONS = auto()
    ANALYSES = auto()


LESSONS, ANALYSES = Lane.LESSONS, Lane.ANALYSES


@dataclass(eq=False)
class Job:
    need: int  # bytes, on one core
    lane: Lane
    is_slow: bool = False  # it may be given more cores and, as an analysis, takes a place
    rows: int = 0  # of the file, where the need is in proportion to them
    owner: work.Work | None = None
    more_patience: float = 0  # seconds before it is refused, once there is no job left to wait for
    workers: int = 1
    may_use_reserve: bool = False
    started: float = field(default_factory=time.monotonic)


RUNNING: list[Job] = []
WAITING: list[Job] = []
LAST_STARTED = dict.fromkeys(Lane, -math.inf)
CHANGED = threading.Condition()
CURRENT: ContextVar[Job | None] = ContextVar("job", default=None)


def capacity() -> int:
    """The bytes that an idle server has for tables and analyses."""
    return max(memory.ceiling() - AT_REST - RESERVE, RESERVE)


def outside_a_run(need: int) -> Job:
    """The job of an upload or a download. A trifle comes out of the reserve, as a lesson does."""
    return Job(need, ANALYSES if need > TRIFLE else LESSONS)


def promised_beside(job: Job) -> int:
    """A lesson heeds only other lessons' needs, since analyses began with the reserve left free."""
    promises = [other.need * other.workers for other in RUNNING if other.lane is job.lane]
    if job.lane is LESSONS:
        return max(promises, default=0)  # they take turns, and what the paused ones hold is measured
    return sum(promises) + (0 if job.may_use_reserve else RESERVE)


def room_for(job: Job) -> int:
    return memory.free_bytes() - promised_beside(job)


def has_place(job: Job) -> bool:
    """Lessons share the processor by `turns`, so only slow analyses wait for a place."""
    if job.lane is LESSONS or not job.is_slow:
        return True
    ages = [time.monotonic() - other.started for other in RUNNING if other.lane is ANALYSES and other.is_slow]
    return len(ages) < MOST_ANALYSES and all(age >= HEAD_START_SECONDS for age in ages)


def is_alone(job: Job) -> bool:
    return not any(other.lane is job.lane for other in RUNNING)


def is_first(job: Job) -> bool:
    with CHANGED:
        return job is next(other for other in WAITING if other.lane is job.lane)


def can_start(job: Job) -> bool:
    """A lesson is never refused: its table is cut to a size that the reserve holds."""
    return has_place(job) and (job.need <= room_for(job) or (job.lane is LESSONS and is_alone(job)))


def is_class_on() -> bool:
    return time.monotonic() - LAST_STARTED[LESSONS] <= CLASS_SECONDS


def reserve_now() -> int:
    return RESERVE if is_class_on() else 0


def could_start(job: Job) -> bool:
    """Whether it would fit once the running jobs had ended and room was made. It drops no result, and never waits."""

    def fits() -> bool:
        with CHANGED:
            returning = sum(other.need * other.workers for other in RUNNING)
        lacking = job.need + reserve_now() - memory.free_bytes() - returning
        return lacking <= 0 or lacking <= spare_bytes()  # which sorts every cached result

    if job.lane is LESSONS:
        return True
    if job.need > capacity():
        return False
    if not fits():
        memory.forget_downloads()
        memory.collect()
    return fits()


def start(job: Job) -> bool:
    """Start it if it can, unless one that came earlier can."""
    with CHANGED:
        earlier = (other for other in WAITING[: WAITING.index(job)] if other.lane is job.lane)
        if not can_start(job) or any(map(can_start, earlier)):
            return False
        if job.is_slow and is_alone(job):
            cores = cpu_count() - 1 if job.lane is ANALYSES and is_class_on() else cpu_count()
            job.workers = max(1, min(room_for(job) // max(job.need, 1), cores, MOST_WORKERS))
        job.started = LAST_STARTED[job.lane] = time.monotonic()
        memory.fit_heap(is_class_on())
        RUNNING.append(job)
        return True


def wait_for_room(job: Job, on_wait: Callable[[], None]) -> None:
    if job.lane is ANALYSES and job.need > capacity():
        raise refusal(job)
    while job.lane is LESSONS and not is_first(job):  # a crowd that kept measuring the memory would stall the server
        on_wait()
        time.sleep(RETRY_SECONDS / 4)
    hopeful, next_try = time.monotonic(), -math.inf
    while not start(job):
        with CHANGED:
            is_short = has_place(job) and job.need > room_for(job)
            is_last_chance = is_short and job.lane is ANALYSES and is_alone(job)
            wanted = job.need + promised_beside(job)
        if is_last_chance or (is_short and time.monotonic() > next_try):
            next_try = time.monotonic() + RETRY_SECONDS
            if make_room(wanted, thoroughly=is_last_chance):
                continue
        if not is_last_chance:
            hopeful = time.monotonic()
        elif not job.may_use_reserve and not is_class_on():
            job.may_use_reserve = True
            continue
        elif time.monotonic() - hopeful >= PATIENCE_SECONDS + job.more_patience:
            raise refusal(job)
        on_wait()
        if is_last_chance:  # each try collects the whole heap, so they come ever further apart
            time.sleep(max(PATIENCE_SECONDS, time.monotonic() - hopeful))
        with CHANGED:
            CHANGED.wait(0.1)


@contextmanager
def running(job: Job, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Do the work inside once the job fits, or raise an `InputError` with the size that would.

    `on_wait` is called several times a second until then, and ends the wait by raising.
    """
    with paused():
        with CHANGED:
            WAITING.append(job)
        try:
            wait_for_room(job, on_wait)
        finally:
            with CHANGED:
                WAITING.remove(job)
                CHANGED.notify_all()
        token = CURRENT.set(job)
        try:
            with progress.on_workers(job.workers):
                yield
        finally:
            CURRENT.reset(token)
            if job.is_slow or job.need > RESERVE:
                memory.give_back()
            leave(job)


@contextmanager
def paused() -> Iterator[None]:
    """A job holds no promise while it waits or runs another, or two such could wait for each other for ever."""
    job = CURRENT.get()
    token = CURRENT.set(None)
    if job:
        leave(job)
    try:
        yield
    finally:
        CURRENT.reset(token)
        if job:
            with CHANGED:
                RUNNING.append(job)


def leave(job: Job) -> None:
    with CHANGED:
        RUNNING.remove(job)
        CHANGED.notify_all()


def refusal(job: Job) -> InputError:
    """Trying later is advised only where other visitors hold what is lacking."""
    free = memory.free_bytes() - reserve_now() + stores.evictable_bytes()
    room = max(0, min(capacity(), free, int(0.95 * job.need)))
    others = sum(record.size for record in work.records() if record is not job.owner)
    own = job.owner.size if job.owner else 0
    room_alone = capacity() + RESERVE - 2 * own if is_class_on() else room + 2 * others
    is_busy = job.need <= min(capacity(), room_alone)
    sizes = {"need": -(-job.need // MEGABYTE), "room": room // MEGABYTE}
    if job.rows:
        rows = int(float(f"{0.9 * job.rows * room / job.need:.2g}"))  # rounding may add a twentieth
        return InputError("no_room_now.rows" if is_busy else "no_room.rows", rows=rows, **sizes)
    return InputError("no_room_now.job" if is_busy else "no_room.job", percent=100 * room // job.need, **sizes)


def trim_caches() -> None:
    """After a result is stored: keep all stores within their share, and out of the reserve."""
    share = min(int(CACHE_SHARE * capacity()), MOST_CACHE)
    excess = max(stores.total_bytes() - share, RESERVE - memory.free_bytes())
    if excess > 0 and stores.evict(excess + 2 * MEGABYTE, IN_USE_SECONDS):
        memory.give_back()
