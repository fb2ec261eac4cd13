"""A visitor who speaks Streamlit's protocol without a browser, so that two cores can play a whole class."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

SIDEBAR = 1


@dataclass
class Visitor:
    socket: ClientConnection
    page: str = ""
    query: str = ""
    session: str = ""
    states: dict[str, WidgetState] = field(default_factory=dict)
    elements: dict[tuple[int, ...], Any] = field(default_factory=dict)  # of the last run, by their place

    async def open(self, page: str, query: str = "") -> float:
        self.page, self.query, self.states = page, query, {}
        return await self.rerun()

    async def rerun(self, *changes: WidgetState) -> float:
        """Seconds until the run that these changes start has ended."""
        message, started = BackMsg(), time.perf_counter()
        asked = message.rerun_script
        asked.page_name, asked.query_string = self.page, self.query
        asked.widget_states.widgets.extend((self.states | {change.id: change for change in changes}).values())
        self.states |= {change.id: change for change in changes if not change.trigger_value}
        await self.socket.send(message.SerializeToString())
        self.elements = {}
        while True:
            reply = await self.receive("script_finished")
            if reply.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                break
        if faults := self.find("exception"):
            raise RuntimeError(f"{self.page}?{self.query}: {faults[0].message}")
        return time.perf_counter() - started

    async def receive(self, wanted: str) -> ForwardMsg:
        while True:
            reply = ForwardMsg.FromString(await self.socket.recv(decode=False))
            kind = reply.WhichOneof("type")
            if kind == wanted:
                return reply
            if kind == "delta" and reply.delta.HasField("new_element"):
                self.elements[tuple(reply.metadata.delta_path)] = reply.delta.new_element
            elif kind == "page_info_changed":
                self.query = reply.page_info_changed.query_string
            elif kind == "new_session":
                self.session = reply.new_session.initialize.session_id

    def find(self, kind: str, in_sidebar: bool = False) -> list[Any]:
        """The elements of one kind, from top to bottom."""
        places = [place for place in sorted(self.elements) if place[0] == SIDEBAR or not in_sidebar]
        return [getattr(self.elements[place], kind) for place in places if self.elements[place].HasField(kind)]


def slide(slider: Any, share: float) -> WidgetState:
    """The change that puts a slider that share of the way along."""
    notch, change = round(share * (slider.max - slider.min) / slider.step), WidgetState(id=slider.id)
    if slider.options:
        change.string_array_value.data.append(slider.options[notch])
    else:
        change.double_array_value.data.append(slider.min + notch * slider.step)
    return change


@asynccontextmanager
async def visiting(url: str) -> AsyncIterator[Visitor]:
    address = url.replace("http", "ws", 1) + "/_stcore/stream"
    async with connect(address, max_size=None, ping_interval=None, open_timeout=60, proxy=None) as socket:
        yield Visitor(socket)
