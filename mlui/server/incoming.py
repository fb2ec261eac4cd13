"""Files on their way in. They arrive outside any run, and must neither touch the disk nor pass the budget."""

import asyncio
from contextlib import ExitStack
from contextvars import Context

from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartParser

from mlcore import InputError
from mlcore.tables.limits import MAX_BYTES
from mlui.server import budget

PARSE = MultiPartParser.parse


def guard() -> None:
    """Streamlit has no hook before an upload is taken in, so this sets Starlette's parser."""
    MultiPartParser.spool_max_size = 0  # never; by default, a file of over 1 MB goes to a temporary file
    MultiPartParser.parse = parse_within_budget  # type: ignore[method-assign]


async def parse_within_budget(self: MultiPartParser) -> FormData:
    """The browser's bar stands still until there is room for the file and for Streamlit's copy of it."""
    job = budget.outside_a_run(2 * int(self.headers.get("content-length", MAX_BYTES)))
    stack, context = ExitStack(), Context()  # the job begins on a thread that may wait, and ends on this one
    try:
        await asyncio.to_thread(context.run, stack.enter_context, budget.running(job))
    except InputError as error:
        raise HTTPException(413, str(error)) from None
    try:
        return await PARSE(self)
    finally:
        context.run(stack.close)
