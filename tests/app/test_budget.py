"""The budget, on a pretended server whose memory is just what its caches and visitors hold."""

import asyncio
import gzip
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext
from contextvars import Context
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import Response

from mlcore import InputError, progress
from mlui.server import budget, incoming, memory, outgoing, queue, stores, work
from mlui.server.budget import ANALYSES, LESSONS, Job

MB = 2**20
ROOM = 250 * MB  # for analyses, under a limit of 690 MB


class Waited(Exception):
    pass


def give_up():
    raise Waited


@pytest.fixture(autouse=True)
def store(monkeypatch):
    def used():
        return budget.AT_REST + stores.total_bytes() + sum(record.size for record in work.records())

    monkeypatch.setattr(memory, "limit", lambda: 690 * MB)
    monkeypatch.setattr(memory, "free_bytes", lambda: memory.ceiling() - used())
    monkeypatch.setattr(memory, "collect", lambda: None)
    monkeypatch.setattr(budget, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(budget, "RUNNING", [])
    monkeypatch.setattr(budget, "LAST_STARTED", {LESSONS: time.monotonic()})
    monkeypatch.setattr(stores, "STORES", set())
    monkeypatch.setattr(work, "RECORDS", {})
    return stores.Store()


def visitor(size):
    record = work.Work(kept={"table": SimpleNamespace(size=size)})
    work.RECORDS[record.key] = record
    return record


def begin(job):
    """Start a job as another thread would, and give the function that ends it."""
    stack, context = ExitStack(), Context()
    context.run(stack.enter_context, budget.running(job, give_up))
    return lambda: context.run(stack.close)


def refusal(job):
    with pytest.raises(InputError) as caught, budget.running(job):
        pass
    return caught.value.note


def test_a_job_waits_until_another_has_left_it_room():
    end = begin(Job(200 * MB, ANALYSES))
    with pytest.raises(Waited):
        begin(Job(100 * MB, ANALYSES))
    assert not budget.WAITING
    with budget.running(second := Job(100 * MB, ANALYSES), end):
        assert [second] == budget.RUNNING


def test_a_lesson_starts_at_once_while_analyses_hold_all_their_places_and_memory():
    ends = []
    for _ in range(budget.MOST_ANALYSES):
        ends.append(begin(job := Job(ROOM // budget.MOST_ANALYSES, ANALYSES, is_slow=True)))
        job.workers, job.started = 1, 0
    with pytest.raises(Waited):
        begin(Job(0, ANALYSES, is_slow=True))
    with budget.running(lesson := Job(20 * MB, LESSONS, is_slow=True), give_up):
        assert lesson in budget.RUNNING
    for end in ends:
        end()


def test_cached_results_give_way_but_only_as_far_as_needed_and_never_in_vain(store):
    for key in range(10):
        store.put(key, None, 10 * MB)
    with budget.running(Job(185 * MB, ANALYSES), give_up):
        assert list(store.entries) == [4, 5, 6, 7, 8, 9]
    visitor(160 * MB)
    refusal(Job(240 * MB, ANALYSES))
    assert len(store.entries) == 6


def test_the_results_that_a_class_is_using_do_not_give_way():
    shared = stores.Store(in_use_bytes=40 * MB)
    for key in range(30):
        shared.put(key, None, 2 * MB)
    stores.evict(100 * MB)
    assert list(shared.entries) == list(range(10, 30))
    for entry in shared.entries.values():
        entry.used -= stores.LATELY_SECONDS
    assert stores.evict(100 * MB) == 40 * MB


@pytest.mark.parametrize(("need", "workers"), [(200, 1), (100, 2), (10, 3)])
def test_folds_get_only_the_cores_that_there_is_memory_for_and_leave_one_to_a_class(need, workers, monkeypatch):
    monkeypatch.setattr(budget, "cpu_count", lambda: 4)
    with budget.running(Job(need * MB, ANALYSES, is_slow=True)):
        assert progress.WORKERS.get() == workers


@settings(derandomize=True, max_examples=15, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(per_row=st.integers(300, 50_000), excess=st.floats(1.01, 50))
def test_the_rows_that_a_refusal_names_do_fit(per_row, excess):
    rows = int(excess * ROOM / per_row) + 1
    note = refusal(Job(rows * per_row, ANALYSES, rows=rows))
    assert note.id == "no_room.rows"
    assert 0.72 * ROOM < note.values["rows"] * per_row <= ROOM


def test_trying_later_is_advised_only_where_others_hold_the_memory():
    holder = visitor(160 * MB)
    assert refusal(Job(150 * MB, ANALYSES, owner=holder)).id == "no_room.job"
    assert refusal(Job(150 * MB, ANALYSES, owner=visitor(0))).id == "no_room_now.job"
    assert refusal(Job(400 * MB, ANALYSES, owner=visitor(0))).id == "no_room.job"


def test_trying_later_is_advised_where_a_class_holds_the_memory(monkeypatch):
    monkeypatch.setattr(memory, "free_bytes", lambda: 20 * MB)
    job = Job(40 * MB, ANALYSES, owner=visitor(30 * MB))
    assert refusal(job).id == "no_room_now.job"
    budget.LAST_STARTED[LESSONS] -= budget.CLASS_SECONDS
    assert refusal(job).id == "no_room.job"


def test_with_no_class_on_a_refusal_counts_the_reserve_as_room(monkeypatch):
    monkeypatch.setattr(memory, "free_bytes", lambda: 40 * MB)
    budget.LAST_STARTED[LESSONS] -= budget.CLASS_SECONDS
    assert refusal(Job(80 * MB, ANALYSES, rows=1000)).values["rows"] == 450


def test_a_download_waits_for_the_one_before_it_to_be_sent(monkeypatch):
    sent = time.monotonic() + 0.3
    monkeypatch.setattr(memory, "free_bytes", lambda: 200 * MB if time.monotonic() > sent else 0)
    assert queue.download(lambda: b"rows", 80 * MB)() == b"rows"


def test_a_quick_lesson_waits_for_no_crowd_of_paused_ones(monkeypatch):
    ends = [begin(Job(12 * MB, LESSONS)) for _ in range(10)]
    monkeypatch.setattr(memory, "free_bytes", lambda: 24 * MB)
    begin(Job(12 * MB, LESSONS))()
    with pytest.raises(Waited):
        begin(Job(13 * MB, LESSONS))
    for end in ends:
        end()


def test_the_lessons_reserve_is_lent_only_while_there_is_no_class():
    visitor(160 * MB)
    refusal(Job(110 * MB, ANALYSES))
    budget.LAST_STARTED[LESSONS] -= budget.CLASS_SECONDS
    with budget.running(Job(110 * MB, ANALYSES), give_up):
        assert budget.RUNNING
    refusal(Job(145 * MB, ANALYSES))


def test_jobs_within_jobs_do_not_wait_for_each_other_for_ever():
    both_inside = threading.Barrier(2, timeout=30)

    def nested(_):
        with budget.running(Job(120 * MB, ANALYSES)):
            both_inside.wait()
            with budget.running(Job(200 * MB, ANALYSES)):
                return "done"

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(nested, range(2), timeout=30)) == ["done", "done"]
    assert not budget.RUNNING


def test_downloads_and_uploads_are_jobs_too():
    assert queue.download(lambda: budget.RUNNING[0].need, 50 * MB)() == 50 * MB
    visitor(160 * MB)
    with pytest.raises(InputError):
        queue.download(bytes, 100 * MB)()
    request = SimpleNamespace(headers={"content-length": str(50 * MB)})
    with ThreadPoolExecutor(1) as apart, pytest.raises(HTTPException, match="413"):  # Playwright has this thread's loop
        apart.submit(asyncio.run, incoming.parse_within_budget(request)).result()


@pytest.mark.parametrize("is_class_on", [True, False])
@pytest.mark.parametrize("need", [3, 60, 85, 110, 145, 260])
def test_a_download_is_offered_just_where_the_click_would_succeed(need, is_class_on, store):
    visitor(160 * MB)
    store.put("result", None, 2 * MB)
    budget.LAST_STARTED[LESSONS] -= 0 if is_class_on else 2 * budget.CLASS_SECONDS
    is_offered = budget.could_start(budget.outside_a_run(need * MB))
    assert store.entries
    assert is_offered == (need <= (90 if is_class_on else 140))
    with nullcontext() if is_offered else pytest.raises(InputError):
        queue.download(bytes, need * MB)()


@pytest.mark.parametrize("size", [0, 5000, 2 * MB, 2 * MB + 1])
@pytest.mark.parametrize("encoding", [b"gzip", b"identity"])
def test_a_file_goes_out_whole_and_a_piece_at_a_time(size, encoding, monkeypatch):
    monkeypatch.setattr(Response, "__call__", outgoing.RESPOND)
    outgoing.guard()
    content, messages = random.Random(0).randbytes(size), []

    async def send(message):
        messages.append(message)

    scope = {"type": "http", "headers": [(b"accept-encoding", encoding)]}
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, GZipMiddleware(Response(content))(scope, None, send)).result()
    start, *pieces = messages
    body = b"".join(piece["body"] for piece in pieces)
    assert (gzip.decompress(body) if b"content-encoding" in dict(start["headers"]) else body) == content
    assert max(len(piece["body"]) for piece in pieces) < 1.01 * MB
    assert [piece for piece in pieces if not piece.get("more_body")] == pieces[-1:]


def test_analyses_leave_the_reserve_to_lessons():
    assert budget.room_for(Job(0, ANALYSES)) == pytest.approx(ROOM)
    assert budget.room_for(Job(0, LESSONS)) == pytest.approx(300 * MB)


@pytest.mark.parametrize(
    ("membership", "files", "limits"),
    [
        ("0::/", {"memory.max": "700"}, [700]),
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": "700", "other/memory.max": "1"}, [700]),
        (
            "5:cpu:/other\n4:memory:/a",
            {"memory/a/memory.limit_in_bytes": "700", "memory/other/memory.limit_in_bytes": "1"},
            [700],
        ),
        ("4:memory:/docker/unseen", {"memory/memory.limit_in_bytes": "700"}, [700]),
        (None, {}, []),
    ],
)
def test_the_limit_is_that_of_the_processs_own_group_or_one_above_it(membership, files, limits, tmp_path):
    texts = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (texts | ({"proc/self/cgroup": membership} if membership else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert memory.cgroup_limits(tmp_path) == limits
