"""A slow connection: a relay on loopback that holds back all that passes through it."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from urllib.parse import urlsplit


def relay(source: socket.socket, target: socket.socket, seconds: float) -> None:
    waiting: SimpleQueue[tuple[float, bytes]] = SimpleQueue()

    def deliver() -> None:
        with suppress(OSError), target:
            for due, chunk in iter(waiting.get, (0.0, b"")):
                time.sleep(max(0, due - time.monotonic()))
                target.sendall(chunk)

    target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    threading.Thread(target=deliver, daemon=True).start()
    with suppress(OSError):
        for chunk in iter(lambda: source.recv(2**20), b""):
            waiting.put((time.monotonic() + seconds, chunk))
    waiting.put((0.0, b""))


@contextmanager
def delayed(url: str, round_trip_s: float) -> Iterator[str]:
    """Gives another address for the local server at `url`, with `round_trip_s` added to each round trip."""

    def accept(listener: socket.socket) -> None:
        with suppress(OSError):
            while True:
                near, _ = listener.accept()
                far = socket.create_connection(("127.0.0.1", urlsplit(url).port))
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=relay, args=(*ends, round_trip_s / 2), daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, args=(listener,), daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
