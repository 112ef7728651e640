"""One notebook's process, as the judge sees it. If it dies, a new one is brought to the same point."""

import contextlib
import io
import json
import math
import pickle
import shutil
import socket
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from labkit.checking.attempt import Failure
from logreg_grader.files import write_whole
from logreg_grader.sandbox.launch import Peer, launch
from logreg_grader.sandbox.limits import MAX_REPLY_BYTES, Limits
from logreg_grader.sandbox.plain import from_plain
from logreg_grader.sandbox.remote import Remote, number_of
from logreg_grader.sandbox.visible import Visible
from logreg_grader.sandbox.watchdog import TOO_SLOW, Watchdog

_NOTES = {
    "shell": "A shell command (a line with !) was passed over.",
    "magic": "A magic such as %pip or %matplotlib was passed over.",
    "input": "A call of input() was passed over.",
    "output": "Long output was cut.",
}


class Stopped(BaseException):
    """The process is gone. Not an Exception, so that no test can catch it by accident."""

    @property
    def timed_out(self) -> bool:
        return str(self) == TOO_SLOW


@dataclass(frozen=True)
class Reply:
    value: Any
    failure: Failure | None
    output: str


class Session:
    def __init__(
        self,
        fork_server: socket.socket | None,
        visible: Visible,
        limits: Limits,
        files: dict[str, bytes],
    ) -> None:
        self._files = files
        self._fork_server, self._visible, self._limits = fork_server, visible, limits
        self._history: list[tuple[Any, ...]] = []
        self._peer: Peer | None = None
        self._end = time.monotonic() + limits.notebook_seconds
        self.notes: set[str] = set()
        self.student_seconds = 0.0

    @contextlib.contextmanager
    def timed(self, seconds: float) -> Iterator[None]:
        """Requests made inside share one time limit. Raises Stopped if the process is lost."""
        if time.monotonic() > self._end:
            self.notes.add(f"The notebook was given up after {self._limits.notebook_seconds:g} s.")
            raise Stopped(TOO_SLOW)
        self._revive()
        self._watchdog.deadline = time.monotonic() + seconds
        try:
            yield
        finally:
            self._watchdog.deadline = math.inf
            if self._peer:
                # So that a full disk is laid at the door of the cell that filled it.
                self._watchdog.inspect()
            if self._watchdog.cause:
                self._lose()

    def advance(self, seconds: float, *request: Any) -> Reply:
        """Make a request that changes the notebook's state, and so is repeated after a restart."""
        with self.timed(seconds):
            reply = self.request(*request)
        self._history.append(request)
        return reply

    def request(self, name: str, *arguments: Any) -> Reply:
        if self._peer is None:
            self._lose()
        message = io.BytesIO()
        _Pickler(message).dump((name, arguments))
        try:
            self._peer.channel.send(message.getvalue())
            reply = self._peer.channel.receive(MAX_REPLY_BYTES)
            value, failure, output, notes, seconds = json.loads(reply)
            self.student_seconds += float(seconds)
            self.notes.update(_NOTES[note] for note in notes)
            if failure:
                kind, text, number, line = failure
                failure = Failure(str(kind), str(text)[:1000], int(number), str(line))
            value = from_plain(value, lambda *identity: Remote(self.request, *identity))
        except (EOFError, OSError):
            self._lose()
        except Exception:
            self._lose("gave a result that is too large or cannot be read")
        return Reply(value, failure or None, str(output)[: self._limits.output_kb * 1024])

    def close(self) -> None:
        if self._peer:
            self._watchdog.stop()
            self._peer.close()
            self._peer = None
            with contextlib.suppress(RecursionError):
                shutil.rmtree(self._scratch, ignore_errors=True)

    def _lose(self, cause: str = "made Python exit or crash") -> NoReturn:
        self._watchdog.cause = self._watchdog.cause or cause
        self.close()
        raise Stopped(self._watchdog.cause)

    def _revive(self) -> None:
        while self._peer is None:
            self._peer = launch("student", self._fork_server)
            self._scratch = Path(tempfile.mkdtemp(prefix="logreg-"))
            for name, content in self._files.items():
                write_whole(self._scratch / name, content)
            self._watchdog = Watchdog(self._peer, self._scratch, self._limits)
            self._peer.channel.send(pickle.dumps((str(self._scratch), self._visible, self._limits)))
            # If confinement fails this raises, and the notebook is reported as not graded.
            self._peer.channel.receive()
            for index, request in enumerate(self._history):
                try:
                    with self.timed(self._limits.seconds):
                        self.request(*request)
                except Stopped:
                    del self._history[index]
                    break


class _Pickler(pickle.Pickler):
    """Pickles go one way only: into the student's process."""

    def persistent_id(self, obj: Any) -> int | None:
        return number_of(obj)
