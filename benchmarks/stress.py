"""Forty students wander over the lessons while two analysts upload 50,000 rows and compare models.

python -m benchmarks.stress [minutes]
"""

import asyncio
import random
import sys
import time
from collections import defaultdict

import numpy as np
import psutil
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState

from benchmarks.browser import Server, serving
from benchmarks.visitor import Visitor, slide, visiting
from mlcore.teaching.simulate import SIMULATIONS
from mlui.frame.course import LESSONS
from tests.pages.driver import screens

STUDENTS, ANALYSTS, ANALYSTS_ROWS = 40, 2, 50_000
THINKING_S = (3, 12)
Waits = defaultdict[str, list[float]]


async def student(server: Server, seed: int, end: float, waits: Waits) -> None:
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
            wait = await action
            waits[f"{visitor.page}?{visitor.query}"].append(wait)
            await asyncio.sleep(chance.uniform(*THINKING_S))


async def send_file(server: Server, visitor: Visitor, content: bytes) -> None:
    message = BackMsg()
    message.file_urls_request.session_id = visitor.session
    message.file_urls_request.file_names.append("table.csv")
    await visitor.socket.send(message.SerializeToString())
    urls = (await visitor.receive("file_urls_response")).file_urls_response.file_urls[0]

    def put() -> None:
        with requests.Session() as http:
            http.trust_env = False
            token = {"X-Xsrftoken": http.get(f"{server.url}/_stcore/health").cookies["_streamlit_xsrf"]}
            http.put(
                server.url + urls.upload_url, files={"file": ("table.csv", content)}, headers=token
            ).raise_for_status()

    await asyncio.to_thread(put)
    change = WidgetState(id=visitor.find("file_uploader")[0].id)
    change.file_uploader_state_value.uploaded_file_info.add(
        name="table.csv", size=len(content), file_id=urls.file_id, file_urls=urls
    )
    await visitor.rerun(change)


def analysts_file(seed: int, rows: int = ANALYSTS_ROWS) -> bytes:
    """Thirty columns, of which a few matter."""
    others = {
        f"x{index}": column for index, column in enumerate(np.random.default_rng(seed).normal(size=(24, rows)).round(3))
    }
    return SIMULATIONS["churn"].draw(rows, seed=seed).assign(**others).to_csv(index=False).encode()


async def analyst(server: Server, content: bytes, end: float, waits: list[float]) -> None:
    """Each visit uploads, compares, reads the result for a minute and leaves."""
    while time.monotonic() < end:
        async with visiting(server.url) as visitor:
            await visitor.open("data")
            await send_file(server, visitor, content)
            await visitor.open("compare")
            start = next(button for button in visitor.find("button") if button.type == "primary")
            waits.append(await visitor.rerun(WidgetState(id=start.id, trigger_value=True)))
            assert visitor.find("vega_lite_chart")
            await asyncio.sleep(min(60, end - time.monotonic()))


async def watch_memory(server: Server, end: float, peaks: list[int]) -> None:
    while time.monotonic() < end:
        peaks.append(0)
        for _ in range(60):
            peaks[-1] = max(peaks[-1], psutil.Process(server.pid).memory_info().rss // 2**20)
            await asyncio.sleep(1)


async def main(server: Server, minutes: float) -> None:
    files = [analysts_file(seed) for seed in range(ANALYSTS)]
    end, waits, comparisons, peaks = time.monotonic() + 60 * minutes, Waits(list), list[float](), list[int]()
    await asyncio.gather(
        watch_memory(server, end, peaks),
        *(student(server, seed, end, waits) for seed in range(STUDENTS)),
        *(analyst(server, content, end, comparisons) for content in files),
    )
    every = np.concatenate(list(waits.values()))
    median, slow, slowest = np.percentile(every, [50, 95, 100])
    print(f"{len(every)} actions, no error. Waits: median {median:.2f} s, 95% {slow:.2f} s, most {slowest:.1f} s")
    print(f"{len(comparisons)} comparisons: median {np.median(comparisons):.0f} s")
    print(f"Peak memory in each minute, MB: {peaks}")
    for address in sorted(waits, key=lambda address: -max(waits[address]))[:10]:
        print(f"{max(waits[address]):5.1f} s  {address}")


if __name__ == "__main__":
    with serving() as started:
        asyncio.run(main(started, float(sys.argv[1]) if sys.argv[1:] else 10))
