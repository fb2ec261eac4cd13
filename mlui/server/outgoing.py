"""Files on their way out. Sent whole, one would be copied by gzip, twice, and again by the socket's buffer."""

from functools import partial

from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

PIECE_BYTES = 2**20
RESPOND = Response.__call__


def guard() -> None:
    """Streamlit has no setting for how a download is sent, so this sets Starlette's response."""
    Response.__call__ = respond_in_pieces  # type: ignore[method-assign]


async def respond_in_pieces(self: Response, scope: Scope, receive: Receive, send: Send) -> None:
    await RESPOND(self, scope, receive, partial(send_in_pieces, send))


async def send_in_pieces(send: Send, message: Message) -> None:
    """The server takes a piece only when the browser has read the last, so a slow connection costs no memory."""
    body = message.get("body", b"")
    if len(body) <= PIECE_BYTES:
        await send(message)
        return
    for start in range(0, len(body), PIECE_BYTES):
        end = start + PIECE_BYTES
        await send({**message, "body": body[start:end], "more_body": end < len(body)})
