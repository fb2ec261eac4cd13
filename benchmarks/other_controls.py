"""Each page's slowest sidebar control on its default table, from the request until the last chart or sentence."""

import asyncio
import statistics
from collections.abc import Iterator

from streamlit.proto.WidgetStates_pb2 import WidgetState

from benchmarks.browser import Server, serving, serving_baseline
from benchmarks.timing import Row
from benchmarks.visitor import Visitor, slide, visiting
from mlui.frame.course import LESSONS
from tests.pages.driver import screens

ENSEMBLE_BUDGET_S = 2.0


def small_moves(visitor: Visitor) -> Iterator[WidgetState]:
    """One notch of each slider, the next option of each choice but the table's, and each switch and number."""
    for slider in visitor.find("slider", True):
        here = (slider.default[0] - slider.min) / (slider.max - slider.min)
        yield slide(slider, here + slider.step / (slider.max - slider.min) * (1 if here < 1 else -1))
    for choice in visitor.find("selectbox", True) + visitor.find("radio", True):
        if "data@" not in choice.id:
            yield WidgetState(id=choice.id, string_value=choice.options[(choice.default + 1) % len(choice.options)])
    for switch in visitor.find("checkbox", True):
        yield WidgetState(id=switch.id, bool_value=not switch.default)
    for number in visitor.find("number_input", True):
        yield WidgetState(id=number.id, double_value=min(number.default + 1, number.max))
    for button in visitor.find("button", True):
        if "-more:" in button.id:
            yield WidgetState(id=button.id, trigger_value=True)


async def slowest_control(server: Server, page: str, view: str) -> tuple[float, str]:
    async with visiting(server.url) as visitor:
        await visitor.open(page, f"view={view}")
        times = [(0.0, "")]
        for index in range(len(list(small_moves(visitor)))):
            await visitor.open(page, f"view={view}")
            move = list(small_moves(visitor))[index]
            control = move.id.split("-", 2)[2].split("@")[0]
            times.append((await visitor.wait_for(visitor.rerun(move)), f"{view}, {control}"))
        return max(times)


async def plain_time(server: Server) -> float:
    async with visiting(server.url) as visitor:
        await visitor.open("")
        slider = visitor.find("slider")[0]
        moves = [slide(slider, step / 299) for step in range(100, 107)]
        return statistics.median([await visitor.wait_for(visitor.rerun(move)) for move in moves])


def run() -> Iterator[Row]:
    with serving_baseline("plain_forest") as server:
        plain = asyncio.run(plain_time(server))
    with serving() as server:
        for page, view in screens([*LESSONS, "compare", "what_if"]):
            seconds, control = asyncio.run(slowest_control(server, page, view))
            if page in ("random_forest", "boosting", "compare", "what_if") or view == "explain":
                yield Row(f"Slowest control: {page}, {control}", "2 s (ensembles)", seconds, ENSEMBLE_BUDGET_S, 1)
            elif control:
                yield Row(f"Slowest control: {page}, {control}", "plain page", seconds, plain, 1)
