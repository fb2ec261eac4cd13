"""How long a visitor's work is kept, and where."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser

from mlui.server import departures, memory, room, storage, stores, work
from tests.pages.driver import open_page

MINUTE = 60


@pytest.fixture
def away(monkeypatch):
    """Makes the record of a visitor who left so many minutes ago, on a server with no room but what erasing frees."""
    monkeypatch.setattr(work, "RECORDS", {})
    monkeypatch.setattr(stores, "STORES", set())
    monkeypatch.setattr(memory, "collect", lambda: None)
    monkeypatch.setattr(memory, "free_bytes", lambda: 300 - sum(record.size for record in work.RECORDS.values()))

    def add(minutes):
        seen = time.monotonic() - minutes * MINUTE
        work.RECORDS[minutes] = work.Work(
            minutes, SimpleNamespace(size=100, derived={}, notebook={}, reading=None, problem=None), seen=seen
        )
        return work.RECORDS[minutes]

    return add


def test_work_lasts_for_30_minutes_of_absence_and_for_as_long_as_a_tab_is_connected(away, monkeypatch):
    away(30), away(31)
    monkeypatch.setattr(away(600), "connected", lambda: {"tab"})
    departures.erase_expired()
    assert list(work.RECORDS) == [30, 600]


def test_short_of_memory_the_longest_absent_go_first_and_only_if_that_helps(away):
    away(5), away(20), away(0.1)
    assert not room.make_room(250)
    assert len(work.RECORDS) == 3
    assert room.make_room(50)
    assert list(work.RECORDS) == [5, 0.1]


def test_a_large_upload_is_never_spooled_to_disk():
    async def body():
        yield b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
        yield b"1,2\n" * 1_000_000 + b"\r\n--x--\r\n"

    open_page("home")
    parser = MultiPartParser(Headers({"content-type": "multipart/form-data; boundary=x"}), body())
    with ThreadPoolExecutor(1) as apart:  # after a browser test, this thread already runs a loop
        form = apart.submit(asyncio.run, parser.parse()).result()
    with form["file"].file as received:
        assert len(received.read()) == 4_000_000
        assert received.name is None  # a file on disk has a descriptor here


@pytest.mark.parametrize("report", ["", "[1]", "null", '{"work": 3}'])
def test_a_damaged_report_from_the_browser_holds_nothing(report):
    assert storage.parsed(report) == {}
