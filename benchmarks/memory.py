"""The dearest things that visitors can do, each on a fresh server of 690 MB. It fails if one takes over 600 MB.

python -m benchmarks.memory [case ...]
"""

import asyncio
import io
import sys
import time
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager

import numpy as np
import pandas as pd

from benchmarks.limited import GOAL_MB, Limited, serving_limited
from benchmarks.stress import analysts_file
from benchmarks.visitor import Visitor, visiting
from mlcore import read_table

DEEP_FOREST = "view=tuning&data=king_county&model=forest&forest_trees=200&forest_min_n=1&forest_mtry=17&tuned=min_n"
MOST_SECONDS = 900  # for one case
RANDOM = np.random.default_rng(0)


async def seconds_to_rest(server: Limited) -> str:
    """How long the server goes on working, on the clock and in CPU time."""
    started, first = time.monotonic(), server.cpu_seconds()
    last, busy_until = first, started
    while time.monotonic() - busy_until < 2:
        await asyncio.sleep(0.25)
        if server.cpu_seconds() - last > 0.015:
            busy_until = time.monotonic()
        last = server.cpu_seconds()
    return f"work ended after {busy_until - started:.1f} s ({last - first:.1f} CPU s)"


async def in_the_thick(server: Limited, cpu_seconds: float, *actions: Coroutine) -> None:
    """Wait until the server has worked for so long, and then stop listening to the runs, which must not have ended."""
    first, runs = server.cpu_seconds(), [asyncio.create_task(action) for action in actions]
    while server.cpu_seconds() - first < cpu_seconds:
        assert not any(run.done() for run in runs), "The work ended before it could be interrupted."
        await asyncio.sleep(0.1)
    for run in runs:
        run.cancel()


@asynccontextmanager
async def with_table(server: Limited, content: bytes) -> AsyncIterator[Visitor]:
    async with visiting(server.url) as visitor:
        await visitor.open("data")
        await visitor.send_file(content)
        yield visitor


async def closed_tabs(server: Limited, students: int = 2) -> str:
    """Two students tune deep forests, a third opens a lesson, and the two close their tabs."""
    async with visiting(server.url) as third:
        await third.open("overfitting")
        await third.open("compare", "data=king_county")
        async with AsyncExitStack() as stack:
            visitors = [await stack.enter_async_context(visiting(server.url)) for _ in range(students)]
            links = [DEEP_FOREST.replace("mtry=17", f"mtry={17 - place}") for place in range(students)]
            runs = (each.open("compare", link) for each, link in zip(visitors, links, strict=True))
            await in_the_thick(server, 20, *runs)
            wait = await third.open("overfitting", "seed=7")
        return f"a lesson took {wait:.1f} s; {await seconds_to_rest(server)}"


async def held_fits(server: Limited) -> str:
    """Three students keep what-if open, each with a forest on 50,000 rows of their own."""
    async with AsyncExitStack() as stack:
        for seed in range(1, 4):
            visitor = await stack.enter_async_context(visiting(server.url))
            await visitor.open("what_if", f"view=score&data=advertising&rows=50000&model=forest&seed={seed}")
            assert visitor.find("vega_lite_chart"), visitor.alerts()
        return "all three were answered"


async def compared(server: Limited, frame: pd.DataFrame) -> str:
    async with with_table(server, frame.to_csv(index=False).encode()) as visitor:
        await visitor.open("compare")
        await visitor.press("start")
        assert visitor.find("vega_lite_chart"), visitor.alerts()
        return f"ranked. {visitor.about_memory()}"


async def wide(server: Limited) -> str:
    """Compare 500 × 1,500."""
    x = RANDOM.normal(size=(500, 1500)).round(3)
    return await compared(server, pd.DataFrame(x).add_prefix("x").assign(y=x[:, 0] + RANDOM.normal(size=500)))


async def texts(server: Limited) -> str:
    """Compare 50,000 × 50 columns of text."""
    codes = RANDOM.integers(12, size=(50_000, 50))
    frame = pd.DataFrame(np.array([f"kind {letter}" for letter in "abcdefghijkl"])[codes]).add_prefix("x")
    return await compared(server, frame.assign(y=(codes[:, 0] + RANDOM.normal(size=len(codes))).round(2)))


async def parquet(server: Limited) -> str:
    """Upload a small Parquet file of a million rows, and then as many of them as the refusal names."""
    frame = pd.DataFrame({f"x{place}": np.arange(1_000_000) % (7 + place) for place in range(16)})
    async with with_table(server, frame.to_parquet()) as visitor:
        refusal = visitor.about_memory()
        rows = int(refusal.split("About ")[1].split()[0].replace(",", ""))
        await visitor.send_file(frame.head(rows).to_parquet())
        assert visitor.find("vega_lite_chart"), visitor.alerts()
        return f"refused; the {rows:,} rows that it named were then taken"


async def stopped(server: Limited) -> str:
    """Compare 5,000 rows with 40 classes, and press Stop."""
    x = RANDOM.normal(size=(5000, 30)).round(2)
    labels = (x @ RANDOM.normal(size=(30, 40)) + RANDOM.gumbel(size=(5000, 40))).argmax(axis=1)
    frame = pd.DataFrame(x).add_prefix("x").assign(label=[f"kind {label}" for label in labels])
    async with with_table(server, frame.to_csv(index=False).encode()) as visitor:
        await visitor.open("compare")
        await in_the_thick(server, 4, visitor.press("start"))
        _, rest = await asyncio.gather(visitor.press("stop"), seconds_to_rest(server))
        return rest


async def scored(server: Limited) -> str:
    """Upload 200,000 × 20, compare, ask what if, score as many new rows, and download it as CSV and for Excel."""
    content = analysts_file(0, 200_000, 20)
    async with with_table(server, content) as visitor:
        for page, query in (("compare", ""), ("what_if", "view=scenario"), ("what_if", "view=score")):
            await visitor.open(page, query)
            if page == "compare":
                await visitor.press("start")
            assert visitor.find("vega_lite_chart"), visitor.alerts()
        await visitor.send_file(analysts_file(1, 200_000, 20), "score")
        assert not visitor.about_memory(), visitor.alerts()
        as_csv, as_xlsx = await visitor.download("csv"), await visitor.download("xlsx")
    rows = {len(pd.read_csv(io.BytesIO(as_csv))), len(read_table(io.BytesIO(as_xlsx)).frame)}
    assert rows == {200_000}
    return f"{len(content) >> 20} MB went up, and every row came back in both formats"


async def crowd(server: Limited) -> str:
    """Twelve visitors upload 22 MB at the same moment."""
    content = analysts_file(0, 200_000, 20)
    async with AsyncExitStack() as stack:
        visitors = [await stack.enter_async_context(visiting(server.url)) for _ in range(12)]
        for visitor in visitors:
            await visitor.open("data")
        sent = await asyncio.gather(*(visitor.send_file(content) for visitor in visitors))
        taken = sum(bool(visitor.find("vega_lite_chart")) for visitor in visitors)
        return f"{taken} taken, {sum(sent) - taken} refused on the page, {len(sent) - sum(sent)} in the drop zone"


CASES = {case.__name__: case for case in (closed_tabs, held_fits, wide, texts, parquet, stopped, scored, crowd)}


def main(names: list[str]) -> None:
    peaks = []
    print("| What visitors do | Peak, MB | What happens |\n| --- | ---: | --- |")
    for case in (CASES[name] for name in names or CASES):
        with serving_limited() as server:
            outcome = asyncio.run(asyncio.wait_for(case(server), MOST_SECONDS))
        peaks.append(server.peak)
        print(f"| {case.__doc__} | {server.peak} | {outcome} |", flush=True)
    if max(peaks) > GOAL_MB:
        sys.exit(f"The server passed {GOAL_MB} MB.")


if __name__ == "__main__":
    main(sys.argv[1:])
