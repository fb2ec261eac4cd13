"""Making room: what gives way to a job, from the cheapest to make again to the dearest."""

import threading

import streamlit as st

from mlcore.problem import Problem
from mlcore.tables.limits import MEGABYTE
from mlui.server import memory, stores, work

LOCK = threading.Lock()


def make_room(needed: int, thoroughly: bool = True) -> bool:
    """Whether so many bytes are free once cached results, and then absent visitors' work, have gone.

    Nothing goes unless that may be enough. Cached results are quick to drop, and the rest goes only `thoroughly`.
    """
    away = long_absent() if thoroughly else []
    encoded = encoded_problems() if thoroughly else []

    def lacking() -> int:
        return needed - memory.free_bytes()

    with LOCK:
        if thoroughly:
            memory.forget_downloads()
        memory.give_back()
        may_help = lacking() <= (spare_bytes() if thoroughly else stores.evictable_bytes())
        while may_help and lacking() > 0 and stores.evict(lacking() + MEGABYTE):
            memory.give_back()
        while may_help and encoded and lacking() > 0:
            vars(encoded.pop()).pop("cells", None)
            memory.give_back()
        if thoroughly and lacking() > 0:
            memory.collect()
        while may_help and away and lacking() > 0:
            work.erase(away.pop(0))
            memory.collect()
        return lacking() <= 0


def spare_bytes() -> int:
    """The most that making room could free. A result also keeps alive its table, which its size leaves out."""
    encoded = sum(problem.cells.numbers.nbytes for problem in encoded_problems())
    return 2 * stores.evictable_bytes() + sum(record.size for record in long_absent()) + encoded


def long_absent() -> list[work.Work]:
    """For as long as a visitor's session may live, they may be only reloading, and erasing would free nothing."""
    return [record for record in work.absent(st.get_option("server.disconnectedSessionTTL")) if record.size]


def encoded_problems() -> list[Problem]:
    """The visitors' problems that hold their table a second time, as `cells`, which they make again on demand."""
    uploads = (record.upload for record in work.records())
    return [upload.problem for upload in uploads if upload and upload.problem and "cells" in vars(upload.problem)]
