"""A hundred students wander over the lessons while two analysts upload 50,000 rows and compare models, in 690 MB.

python -m benchmarks.stress [minutes [students]]
"""

import asyncio
import math
import random
import sys
import time
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from streamlit.proto.WidgetStates_pb2 import WidgetState

from benchmarks.limited import GOAL_MB, Limited, serving_limited
from benchmarks.visitor import slide, visiting
from mlcore.teaching.simulate import SIMULATIONS
from mlui.frame.course import LESSONS
from tests.pages.driver import screens

STUDENTS, ANALYSTS, ANALYSTS_ROWS = 100, 2, 50_000
THINKING_S = (3, 12)
GOAL_SECONDS = 2
WAKING_SECONDS = 30  # in which all students arrive, each at another screen that is not yet in the cache


@dataclass(frozen=True)
class Wait:
    address: str
    began: float
    seconds: float  # until the page's last chart or sentence had arrived


async def student(server: Limited, seed: int, end: float, waits: list[Wait]) -> None:
    """Of ten actions, two open a screen, one changes the table, one the seed, and six move a slider."""
    chance, places = random.Random(seed), screens(LESSONS)
    await asyncio.sleep(chance.uniform(0, THINKING_S[1]))
    async with visiting(server.url) as visitor:
        while time.monotonic() < end:
            draw, sliders = chance.random(), visitor.find("slider", True)
            tables = [box for box in visitor.find("selectbox", True) if "data@" in box.id]
            seeds = [box for box in visitor.find("number_input", True) if "seed@" in box.id]
            if draw < 0.2 or not sliders:
                page, view = chance.choice(places)
                action = visitor.open(page, f"view={view}&lang={chance.choice(['en', 'pt'])}")
            elif draw < 0.3 and tables:
                action = visitor.rerun(WidgetState(id=tables[0].id, string_value=chance.choice(tables[0].options)))
            elif draw < 0.4 and seeds:
                action = visitor.rerun(WidgetState(id=seeds[0].id, double_value=chance.randrange(1000)))
            else:
                action = visitor.rerun(slide(sliders[0] if draw < 0.8 else chance.choice(sliders), chance.random()))
            began = time.perf_counter()
            seconds = await visitor.wait_for(action)
            waits.append(Wait(f"{visitor.page}?{visitor.query}", began, seconds))
            await asyncio.sleep(chance.uniform(*THINKING_S))


def analysts_file(seed: int, rows: int = ANALYSTS_ROWS, columns: int = 30) -> bytes:
    """A few of its columns matter."""
    frame = SIMULATIONS["churn"].draw(rows, seed=seed)
    noise = np.random.default_rng(seed).normal(size=(columns - frame.shape[1], rows)).round(3)
    return frame.assign(**{f"x{index}": column for index, column in enumerate(noise)}).to_csv(index=False).encode()


async def analyst(server: Limited, content: bytes, waits: list[float], refusals: list[str]) -> None:
    """Each visit uploads, compares, reads the result for a minute and leaves."""
    while True:
        async with visiting(server.url) as visitor:
            await visitor.open("data")
            if await visitor.send_file(content) and not visitor.about_memory():
                await visitor.open("compare")
            if visitor.page == "compare" and not visitor.about_memory():
                assert any("-start" in button.id for button in visitor.find("button")), visitor.alerts()
                wait = await visitor.press("start")
            if visitor.page == "compare" and visitor.find("dataframe"):
                waits.append(wait)
            else:
                refusals.append(visitor.about_memory())
            await asyncio.sleep(60)


async def until(end: float, visits: Awaitable[None]) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(visits, end - time.monotonic())


async def watch_memory(server: Limited, end: float, peaks: list[int]) -> None:
    while time.monotonic() < end:
        peaks.append(0)
        for _ in range(math.ceil(min(60, end - time.monotonic()))):
            peaks[-1] = max(peaks[-1], server.process.memory_info().rss // 2**20)
            await asyncio.sleep(1)


def report(when: str, waits: list[Wait]) -> None:
    seconds = np.array([wait.seconds for wait in waits])
    median, slow, slower = np.percentile(seconds, [50, 95, 99])
    print(f"{when}: {len(waits)} actions, no error; {(seconds >= GOAL_SECONDS).sum()} took {GOAL_SECONDS} s or more")
    print(f"Waits: median {median:.2f} s, 95% {slow:.2f} s, 99% {slower:.2f} s. The longest:")
    for wait in sorted(waits, key=lambda wait: -wait.seconds)[:10]:
        print(f"{wait.seconds:5.1f} s  {wait.address}")


async def main(server: Limited, minutes: float = 10, students: float = STUDENTS) -> None:
    files = [analysts_file(seed) for seed in range(ANALYSTS)]
    async with visiting(server.url) as lecturer:
        await lecturer.open(LESSONS[0])  # a server's first page waits for the libraries to load, whoever else is there
    end, waits, comparisons, peaks = time.monotonic() + 60 * minutes, list[Wait](), list[float](), list[int]()
    refusals = list[str]()
    await asyncio.gather(
        watch_memory(server, end, peaks),
        *(student(server, seed, end, waits) for seed in range(int(students))),
        *(until(end, analyst(server, content, comparisons, refusals)) for content in files),
    )
    awake = min(wait.began for wait in waits) + WAKING_SECONDS
    report(f"In the first {WAKING_SECONDS} s", [wait for wait in waits if wait.began < awake])
    report("After that", [wait for wait in waits if wait.began >= awake])
    print(f"{len(comparisons)} comparisons, in seconds:", *map(round, comparisons))
    print(f"{len(refusals)} refused", *set(refusals), sep="\n")
    print(f"Peak memory: {server.peak} MB. In each minute, looking once a second: {peaks}")


if __name__ == "__main__":
    with serving_limited() as started:
        asyncio.run(main(started, *map(float, sys.argv[1:])))
    if started.peak > GOAL_MB:
        sys.exit(f"The server passed {GOAL_MB} MB.")
