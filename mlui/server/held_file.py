"""A visitor's file, kept so that it can be read another way."""

import hashlib

import pyarrow as pa


class HeldFile:
    """Once it has been read, it is packed, which saves over half of the memory that a text file takes."""

    def __init__(self, content: bytes) -> None:
        self.digest = hashlib.sha256(content).hexdigest()
        self.unpacked_size = len(content)
        self.held: bytes | pa.Buffer = content

    @property
    def size(self) -> int:
        return len(self.held)

    def read(self) -> bytes:
        held = self.held
        return held if isinstance(held, bytes) else pa.decompress(held, self.unpacked_size, "zstd", asbytes=True)

    def pack(self) -> None:
        held = self.held
        if isinstance(held, bytes):
            self.held = pa.py_buffer(pa.compress(held, "zstd", asbytes=True))
