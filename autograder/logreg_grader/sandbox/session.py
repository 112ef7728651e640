"""One notebook's process, as the judge sees it. If it dies, a new one is brought to the same point."""

import contextlib
import json
import math
import pickle
import signal
import threading
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import psutil

from logreg_grader.model import Message
from logreg_grader.sandbox import scratch
from logreg_grader.sandbox.launch import Launcher, Peer
from logreg_grader.sandbox.lending import Lender, Unsendable
from logreg_grader.sandbox.limits import MAX_REPLY_BYTES, Limits
from logreg_grader.sandbox.plain import from_plain
from logreg_grader.sandbox.remote import Caller, Mirrors
from logreg_grader.sandbox.reply import Reply, read_reply
from logreg_grader.sandbox.stops import Cause, Disturbed, Stopped
from logreg_grader.sandbox.visible import Visible
from logreg_grader.sandbox.vocabulary import Vocabulary
from logreg_grader.sandbox.watchdog import Watchdog

# The signals that a program brings on itself. Confined code can send none.
_CRASHES = {
    getattr(signal, f"SIG{name}", None) for name in ("SEGV", "BUS", "ILL", "FPE", "ABRT", "TRAP")
}


@dataclass(frozen=True)
class Setting:
    """What each of a notebook's processes starts with."""

    scratch_root: Path
    files: Mapping[str, bytes]
    visible: Visible
    limits: Limits
    # The classes that the assignment has students write or use.
    own_classes: Collection[str]


class Session:
    def __init__(
        self, launcher: Launcher, setting: Setting, vocabulary: Vocabulary, caller: Caller
    ) -> None:
        self._launcher, self._setting, self._limits = launcher, setting, setting.limits
        self._vocabulary, self._caller = vocabulary, caller
        self._lender = Lender()
        self._history: list[tuple[Any, ...]] = []
        self._peer: Peer | None = None
        self._requesting = threading.RLock()
        self._spent = 0.0
        self.notes: set[Message] = set()
        # Those of all replies since they were last cleared.
        self.obstacles: dict[str, str] = {}
        self.error_kinds: set[str] = set()

    @contextlib.contextmanager
    def timed(self, seconds: float) -> Iterator[None]:
        """Requests made inside share one time limit. Raises Stopped if the process is lost."""
        if self._spent > self._limits.notebook_seconds:
            self.notes.add(Message("judge.given_up", (self._limits.notebook_seconds,)))
            raise Stopped("time")
        self._revive()
        watchdog = self._watchdog
        start = watchdog.seconds
        watchdog.deadline = start + seconds
        try:
            yield
        finally:
            if self._peer:
                # So that a full disk is laid at the door of the cell that filled it.
                watchdog.inspect()
            watchdog.deadline = math.inf
            self._spent += watchdog.seconds - start
            if watchdog.verdict:
                self._lose(watchdog.verdict)

    def advance(self, seconds: float, *request: Any) -> Reply:
        """Make a request that changes the notebook's state, and so is repeated after a restart."""
        with self.timed(seconds):
            reply = self.request(*request)
        self.remember(*request)
        return reply

    def remember(self, *request: Any) -> None:
        self._history.append(request)

    def request(self, name: str, *arguments: Any) -> Reply:
        with self._requesting:
            message = self._exchange(name, self._lender.pickle(arguments, self._mirrors.number_of))
            # Meanwhile the student's code may use what the test has lent it.
            while "question" in message:
                message = self._exchange("answer", self._answer(message["question"]))
            try:
                reply = read_reply(message, self._mirrors.resolve, self._vocabulary)
            except Exception:
                self.stop("unreadable")
        if "no_room" in reply.obstacles:
            self._lose(Disturbed("no_room"))
        self.notes |= reply.notes
        self.obstacles |= reply.obstacles
        if reply.failure:
            self.error_kinds.add(reply.failure.kind)
        return reply

    def clear_troubles(self) -> None:
        self.obstacles.clear()
        self.error_kinds.clear()

    def stop(self, cause: Cause) -> NoReturn:
        self._lose(Stopped(cause))

    def close(self) -> None:
        if self._peer:
            self._watchdog.stop()
            self._peer.close()
            self._peer = None
            scratch.remove(self._folder)

    def _exchange(self, name: str, arguments: bytes) -> dict[str, Any]:
        if self._peer is None:
            self.stop("exit")
        connection = self._peer.connection
        self._watchdog.awaited = True
        try:
            connection.send_bytes(pickle.dumps((name, arguments)))
            return dict(json.loads(connection.recv_bytes(MAX_REPLY_BYTES)))
        except (EOFError, OSError):
            # A connection stops reading when a message is too long.
            self._lose(_how_it_ended(self._peer) if connection.readable else Stopped("unreadable"))
        except Exception:
            self.stop("unreadable")
        finally:
            self._watchdog.awaited = False

    def _answer(self, question: Any) -> bytes:
        try:
            value = self._lender.use(*from_plain(question, self._mirrors.resolve))
            return self._lender.pickle((value, None), self._mirrors.number_of)
        except Exception as error:
            # Only its built-in kind and its words go over, since the rest may not pickle.
            kind = next(base for base in type(error).__mro__ if base.__module__ == "builtins")
            return pickle.dumps((None, kind(str(error))))

    def _lose(self, verdict: Stopped | Disturbed) -> NoReturn:
        verdict = self._watchdog.verdict = self._watchdog.verdict or verdict
        self.close()
        raise verdict

    def _revive(self) -> None:
        while self._peer is None:
            self._start()
            for index, request in enumerate(self._history):
                try:
                    # A request that names an object of the old process cannot be repeated.
                    with self.timed(self._limits.seconds), contextlib.suppress(Unsendable):
                        self.request(*request)
                except Stopped:
                    del self._history[index]
                    break
            self.clear_troubles()

    def _start(self) -> None:
        setting = self._setting
        try:
            self._folder = scratch.new_folder(setting.scratch_root, setting.files)
        except OSError:
            raise Disturbed("no_room") from None
        with contextlib.ExitStack() as undo:
            undo.callback(scratch.remove, self._folder)
            try:
                peer = undo.enter_context(contextlib.closing(self._launcher.launch("student")))
                orders = (str(self._folder), setting.visible, self._limits, setting.own_classes)
                peer.connection.send_bytes(pickle.dumps(orders))
                # It says that it is ready only once it is confined.
                peer.connection.recv_bytes()
                self._watchdog = Watchdog(peer, self._folder, self._limits)
            except (EOFError, OSError, psutil.Error):
                raise Disturbed("no_start") from None
            undo.pop_all()
        self._peer = peer
        self._mirrors = Mirrors(self._caller, setting.own_classes, self._lender.lent)


def _how_it_ended(peer: Peer) -> Stopped | Disturbed:
    try:
        code = peer.exit_code()
    except (EOFError, OSError):
        return Disturbed("killed")
    return Stopped("exit") if code >= 0 or -code in _CRASHES else Disturbed("killed")
