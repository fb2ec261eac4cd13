"""Forty visitors move a page's main slider at the same moment, each to a value of their own."""

import asyncio
from collections.abc import Iterator
from contextlib import AsyncExitStack

import numpy as np
import psutil

from benchmarks.browser import Server, serving, serving_baseline
from benchmarks.timing import Row
from benchmarks.visitor import slide, visiting
from mlui.frame.course import LESSONS

VISITORS = 40
MOST_MEGABYTES = 600


async def slowest_wait(server: Server, page: str) -> float:
    """The 95th percentile, in seconds."""
    async with AsyncExitStack() as stack:
        visitors = [await stack.enter_async_context(visiting(server.url)) for _ in range(VISITORS)]
        for visitor in visitors:
            await visitor.open(page)
        moves = [
            visitor.rerun(slide(visitor.find("slider", in_sidebar=True)[0], share))
            for visitor, share in zip(visitors, np.linspace(0, 1, VISITORS), strict=True)
        ]
        return float(np.percentile(await asyncio.gather(*moves), 95))


def run() -> Iterator[Row]:
    with serving_baseline("plain_forest") as server:
        plain = asyncio.run(slowest_wait(server, ""))
    with serving() as server:
        for page in LESSONS:
            yield Row(f"40 visitors: {page}", "plain page", asyncio.run(slowest_wait(server, page)), plain, 10)
        megabytes = psutil.Process(server.pid).memory_info().rss / 2**20
    print(f"The server held {megabytes:.0f} MB after the last class (goal: under {MOST_MEGABYTES}).")
