"""A connection that a test can cut: a TCP proxy on loopback, in front of the test's own server."""

import socket
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


class Proxy:
    def __init__(self, url):
        self.target = url  # may be changed, as when the app restarts
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.sockets, self.is_cut, self.swallows = [], False, False

    def serve(self):
        with suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                if self.is_cut:
                    client.close()
                    continue
                server = socket.create_connection(("127.0.0.1", urlsplit(self.target).port))
                self.sockets += [client, server]
                for ends in ((client, server), (server, client)):
                    threading.Thread(target=self.pump, args=ends, daemon=True).start()

    def pump(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                if not self.swallows:
                    sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def go_silent(self):
        """As when a phone sleeps: the browser believes that it is connected, and nothing gets through."""
        self.swallows = True

    def cut(self):
        self.is_cut = True
        while self.sockets:
            with self.sockets.pop() as end, suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def restore(self):
        self.is_cut = self.swallows = False


@contextmanager
def proxying(url):
    proxy = Proxy(url)
    threading.Thread(target=proxy.serve, daemon=True).start()
    with proxy.listener:
        yield proxy
        proxy.cut()
