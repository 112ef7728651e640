"""The student's process. It does as it is asked, and decides nothing."""

import os
import pickle
import random
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import astuple
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

import labkit
from labkit.checking.attempt import Failure
from labkit.checking.outside_names import may_keep_state, outside_names
from logreg_grader.files import MB
from logreg_grader.sandbox.confine import confine
from logreg_grader.sandbox.in_place import CHANGEABLE, alias_of
from logreg_grader.sandbox.listener import Listener
from logreg_grader.sandbox.objects import Objects
from logreg_grader.sandbox.obstacles import obstacle_behind
from logreg_grader.sandbox.plain import encode, snapshot
from logreg_grader.sandbox.shell import Shell
from logreg_grader.sandbox.stand_ins import StandIns, found, put


class Worker:
    """Each public method but `serve` is a request that the judge can make."""

    def __init__(self) -> None:
        self._shell = Shell.create()
        self._names: dict[str, Any] = self._shell.user_ns
        self._stand_ins = StandIns(self._names)
        # The names that the running test can see, as it last saw them.
        self._watched: dict[str, Any] = {}
        # What a test has replaced in a library. Here too, an empty list stands for no value.
        self._originals: dict[tuple[Any, str], list[Any]] = {}
        self._asking = threading.RLock()

    def serve(self, connection: Connection, confined: bool) -> None:
        scratch, visible, limits, own_classes = pickle.loads(connection.recv_bytes())
        self._connection, self._cell_room = connection, limits.output_kb * 1024
        self._objects = Objects(self._ask, own_classes)
        os.chdir(scratch)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = scratch
        sys.path.append(scratch)
        self._shell.start(scratch)
        self._names["labkit"] = labkit
        # An interruption from outside must not pass for the student's own error.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        # So that a regrade repeats, even of code that draws random numbers.
        random.seed(0)
        np.random.seed(0)
        if confined:
            confine(visible.readable, visible.listable, limits)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        connection.send_bytes(b"ready")
        self._answer_requests()

    def _answer_requests(self) -> Any:
        """Goes on until the judge sends an answer of its own, which is returned."""
        while True:
            name, arguments = pickle.loads(self._connection.recv_bytes())
            if name == "answer":
                return self._objects.unpickle(arguments)
            self._connection.send_bytes(encode(self._reply(name, arguments)))

    def _ask(self, *question: Any) -> Any:
        with self._asking:
            self._connection.send_bytes(encode({"question": self._objects.to_plain(question)}))
            value, error = self._answer_requests()
        if error:
            raise error
        return value

    def _reply(self, name: str, arguments: bytes) -> dict[str, Any]:
        self._shell.passed_over.clear()
        self._shell.skipped_errors.clear()
        reply: dict[str, Any] = {}
        # A test may listen to a function, and can tell its prints, complaints and warnings apart.
        with Listener(MB if name == "call" else self._cell_room, apart=name == "call") as heard:
            try:
                result = getattr(self, name)(*self._objects.unpickle(arguments))
                reply["value"] = self._objects.to_plain(result)
            except BaseException as error:
                self._shell.skipped_errors.append(error)
                reply["failure"] = astuple(Failure.of(error))
                if name == "call":
                    with suppress(Exception):
                        reply["error"] = self._objects.to_plain(error)
            if name in ("call", "watch"):
                with suppress(Exception):
                    reply["names"] = self._objects.to_plain(self._changed_names())
                    reply["warnings"] = self._objects.to_plain(heard.warnings)
        return reply | {
            "output": heard.output.getvalue(),
            "complaints": heard.complaints.getvalue(),
            "notes": list({*self._shell.passed_over, *(["output"] if heard.was_cut else [])}),
            "obstacles": {
                obstacle: getattr(error, "name", None) if obstacle == "package" else None
                for error in self._shell.skipped_errors
                if (obstacle := obstacle_behind(error))
            },
        }

    def _changed_names(self) -> dict[str, list[Any]]:
        """Each with its new value in a list, which is empty if the name is gone."""
        changed = {}
        for name, seen in self._watched.items():
            if (now := snapshot(value := self.look_up(name))) != seen:
                self._watched[name], changed[name] = now, value
        return changed

    def run(self, source: str, defines: Collection[str] = ()) -> None:
        if defines:
            self._stand_ins.reopen(defines)
        self._shell.execute(source)

    def run_definitions(self, source: str, defines: Collection[str] = ()) -> None:
        self.run(self._shell.definitions(source), defines)

    def look_up(self, name: str) -> list[Any]:
        return found(self._names, name)

    def watch(self, names: Collection[str], withheld: Collection[str], own: bool) -> None:
        """Begin a test, with the functions that count so far or with the student's `own`."""
        if own:
            self._stand_ins.use_own()
        else:
            self._stand_ins.use_settled()
        self._stand_ins.withdraw(withheld)
        self._watched = dict.fromkeys(names)

    def restore(self) -> None:
        self._stand_ins.restore()

    def assign(self, name: str, value: list[Any]) -> None:
        put(self._names, name, value)
        if name in self._watched:
            self._watched[name] = snapshot(value)

    def call(self, function: Callable[..., Any], args: list[Any], kwargs: dict[str, Any]) -> Any:
        """The result, which argument it is if any, and those arguments that the call changed."""
        given: dict[Any, Any] = {**dict(enumerate(args)), **kwargs}
        mutable = {key: value for key, value in given.items() if isinstance(value, CHANGEABLE)}
        before = {key: snapshot(value) for key, value in mutable.items()}
        result = function(*args, **kwargs)
        changed = {key: value for key, value in mutable.items() if snapshot(value) != before[key]}
        return result, alias_of(result, mutable), changed

    def seed(self, python_state: Any, numpy_state: Any) -> None:
        random.setstate(python_state)
        np.random.set_state(numpy_state)

    def patch(self, holder: Any, name: str, value: list[Any]) -> None:
        original = [vars(holder)[name]] if name in vars(holder) else []
        self._originals.setdefault((holder, name), original)
        _set(holder, name, value)

    def unpatch(self, holder: Any, name: str) -> None:
        _set(holder, name, self._originals.pop((holder, name)))

    def outside_names(self, function: Any) -> dict[str, str]:
        return outside_names(function)

    def may_keep_state(self, function: Any) -> bool:
        return may_keep_state(function)

    def displaced(self) -> list[str]:
        return list(self._stand_ins.displaced)

    def settle(self, names: Collection[str]) -> None:
        self._stand_ins.settle(names)

    def stand_in(self, names: Collection[str], reference: str, keep_own: bool) -> None:
        self._stand_ins.stand_in(names, lambda ours: self._shell.execute(reference, ours), keep_own)


def _set(holder: Any, name: str, value: list[Any]) -> None:
    if value:
        setattr(holder, name, value[0])
    else:
        delattr(holder, name)
