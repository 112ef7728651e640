"""Messages between two processes, over a pair of pipes."""

import contextlib
import os


class Channel:
    def __init__(self, read_fd: int, write_fd: int) -> None:
        self._reader, self._writer = os.fdopen(read_fd, "rb"), os.fdopen(write_fd, "wb")

    def send(self, message: bytes) -> None:
        self._writer.write(len(message).to_bytes(8) + message)
        self._writer.flush()

    def receive(self, most: int | None = None) -> bytes:
        size = int.from_bytes(self._read(8))
        if most is not None and size > most:
            raise ValueError("message too long")
        return self._read(size)

    def close(self) -> None:
        self._reader.close()
        with contextlib.suppress(OSError):
            self._writer.close()

    def _read(self, size: int) -> bytes:
        data = self._reader.read(size)
        if len(data) < size:
            raise EOFError
        return data
