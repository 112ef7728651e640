"""An event loop for `await` in a cell. The usual one needs sockets, which the sandbox refuses."""

import asyncio
import threading


class SocketlessLoop(asyncio.BaseEventLoop):
    """Timers, tasks and threads work. It is its own selector, and waits for nothing else."""

    def __init__(self) -> None:
        super().__init__()
        self._selector, self._woken = self, threading.Event()

    def select(self, timeout: float | None) -> None:
        self._woken.wait(timeout)
        self._woken.clear()

    def _process_events(self, _events: None) -> None:
        """There are none."""

    def _write_to_self(self) -> None:
        self._woken.set()
