"""A visitor who speaks Streamlit's protocol without a browser, so that two cores can play a whole class."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

SIDEBAR = 1
UNSEEN = ("bidi_component", "progress", "empty")  # scripts, a drag's frames, and the bar that says to wait


@dataclass
class Visitor:
    socket: ClientConnection
    url: str
    page: str = ""
    query: str = ""
    session: str = ""
    states: dict[str, WidgetState] = field(default_factory=dict)
    elements: dict[tuple[int, ...], Any] = field(default_factory=dict)  # of the last run, by their place
    last_drawn: float = 0.0  # when the last one that can be seen arrived, by `time.perf_counter`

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

    async def wait_for(self, run: Awaitable[float]) -> float:
        """Seconds until the last element of this run that can be seen has arrived."""
        began = time.perf_counter()
        await run
        return self.last_drawn - began

    async def press(self, key: str) -> float:
        return await self.rerun(WidgetState(id=self.keyed("button", key).id, trigger_value=True))

    async def send_file(self, content: bytes, key: str = "file") -> bool:
        """Drop a file on the zone with this key. Gives whether the server let it in."""
        message = BackMsg()
        message.file_urls_request.session_id = self.session
        message.file_urls_request.file_names.append("table.csv")
        await self.socket.send(message.SerializeToString())
        urls = (await self.receive("file_urls_response")).file_urls_response.file_urls[0]
        reply = await asyncio.to_thread(self.request, "PUT", urls.upload_url, files={"file": ("table.csv", content)})
        if reply.status_code == requests.codes.request_entity_too_large:
            return False
        reply.raise_for_status()
        change = WidgetState(id=self.keyed("file_uploader", key).id)
        change.file_uploader_state_value.uploaded_file_info.add(
            name="table.csv", size=len(content), file_id=urls.file_id, file_urls=urls
        )
        await self.rerun(change)
        del self.states[change.id]  # the page has put an empty zone in its place
        return True

    async def download(self, key: str) -> bytes:
        message = BackMsg()
        message.backend_operation_request.session_id = self.session
        message.backend_operation_request.deferred_file.file_id = self.keyed("download_button", key).deferred_file_id
        await self.socket.send(message.SerializeToString())
        reply = (await self.receive("backend_operation_response")).backend_operation_response
        if reply.error_msg:
            raise RuntimeError(reply.error_msg)
        return (await asyncio.to_thread(self.request, "GET", reply.deferred_file.url)).content

    def request(self, method: str, path: str, **options: Any) -> requests.Response:
        with requests.Session() as http:
            http.trust_env = False
            token = {"X-Xsrftoken": http.get(f"{self.url}/_stcore/health").cookies["_streamlit_xsrf"]}
            return http.request(method, self.url + path, headers=token, **options)

    def keyed(self, kind: str, key: str) -> Any:
        """The widget whose key begins so."""
        return next(widget for widget in self.find(kind) if f"-{key}" in widget.id)

    def alerts(self) -> list[str]:
        return [alert.body for alert in self.find("alert")]

    def about_memory(self) -> str:
        """What the page says of a refusal, or of a sample that the memory called for."""
        texts = [*self.alerts(), *(element.body for element in self.find("markdown"))]
        return " ".join(text for text in texts if "of memory" in text or "server's memory" in text)

    async def receive(self, wanted: str) -> ForwardMsg:
        while True:
            reply = ForwardMsg.FromString(await self.socket.recv(decode=False))
            kind = reply.WhichOneof("type")
            if kind == wanted:
                return reply
            if kind == "delta" and reply.delta.HasField("new_element"):
                self.elements[tuple(reply.metadata.delta_path)] = reply.delta.new_element
                if reply.delta.new_element.WhichOneof("type") not in UNSEEN:
                    self.last_drawn = time.perf_counter()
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
        yield Visitor(socket, url)
