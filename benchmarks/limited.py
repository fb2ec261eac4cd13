"""A server with Community Cloud's least memory, which is ended, as it would be there, once it passes the limit."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from unittest.mock import patch

import psutil

from benchmarks.browser import serving
from mlui.server.memory import LIMIT_VARIABLE

LIMIT_MB, GOAL_MB = 690, 600


@dataclass
class Limited:
    url: str
    process: psutil.Process
    peak: int = 0  # in MB

    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def watch(self, ended: threading.Event) -> None:
        """Linux keeps the high-water mark, so no peak falls between two looks."""
        while not ended.wait(0.05):
            with open(f"/proc/{self.process.pid}/status", encoding="ascii") as status:
                self.peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) // 1024
            if self.peak > LIMIT_MB:
                print(f"The server took {self.peak} MB, and was ended.", flush=True)
                self.process.kill()
                return


@contextmanager
def serving_limited() -> Iterator[Limited]:
    with patch.dict(os.environ, {LIMIT_VARIABLE: str(LIMIT_MB)}), serving() as server:
        limited, ended = Limited(server.url, psutil.Process(server.pid)), threading.Event()
        watcher = threading.Thread(target=limited.watch, args=[ended])
        watcher.start()
        try:
            yield limited
        finally:
            ended.set()
            watcher.join()
