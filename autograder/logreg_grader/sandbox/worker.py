"""The student's process. It does as it is asked, and decides nothing."""

import builtins
import io
import json
import os
import pickle
import random
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import astuple
from typing import Any

import numpy as np

from labkit.checking.attempt import Failure, quietly
from labkit.checking.outside_names import outside_names
from logreg_grader.files import MB
from logreg_grader.sandbox.channel import Channel
from logreg_grader.sandbox.confine import confine
from logreg_grader.sandbox.plain import to_plain
from logreg_grader.sandbox.shell import Shell


class CappedOutput(io.StringIO):
    def __init__(self, room: int) -> None:
        super().__init__()
        self.room = room

    def write(self, text: str) -> int:
        if self.room > 0:
            super().write(text[: self.room])
        self.room -= len(text)
        return len(text)


class Worker:
    """Each public method but `serve` is a request that the judge can make."""

    def __init__(self) -> None:
        self._shell = Shell.create()
        self._names: dict[str, Any] = self._shell.user_ns
        self._objects: list[Any] = []
        # The function that counts for each settled exercise, and the student's own that it displaced.
        self._settled: dict[str, Any] = {}
        self._displaced: dict[str, Any] = {}

    def serve(self, channel: Channel, confined: bool) -> None:
        scratch, visible, limits = pickle.loads(channel.receive())
        os.chdir(scratch)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = scratch
        sys.path.append(scratch)
        builtins.input = self._shell.ask_for_input
        builtins.breakpoint = lambda *_, **__: None
        # So that a regrade repeats, even of code that draws random numbers.
        random.seed(0)
        np.random.seed(0)
        if confined:
            confine(visible.readable, visible.listable, limits)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        channel.send(b"ready")
        while True:
            unpickler = _Unpickler(io.BytesIO(channel.receive()))
            unpickler.objects = self._objects
            channel.send(self._reply(unpickler, CappedOutput(limits.output_kb * 1024)))

    def _reply(self, request: pickle.Unpickler, output: CappedOutput) -> bytes:
        self._shell.passed_over.clear()
        name = value = failure = None
        self._seconds = 0.0
        try:
            with quietly(), redirect_stdout(output), redirect_stderr(output):
                name, arguments = request.load()
                value = to_plain(getattr(self, name)(*arguments), self._keep)
        except BaseException as error:
            failure = astuple(Failure.of(error))
        # What a function prints under test is never kept, so only a flood of it is worth a note.
        flood = output.room < (0 if name == "run" else -MB)
        notes = sorted(set(self._shell.passed_over)) + ["output"] * flood
        text = "" if output.closed else output.getvalue()
        return json.dumps([value, failure, text, notes, self._seconds]).encode()

    @contextmanager
    def _on_the_clock(self) -> Iterator[None]:
        """Measures the student's own computation, which is the benchmark's floor."""
        start = time.process_time()
        try:
            yield
        finally:
            self._seconds += time.process_time() - start

    def _keep(self, value: Any) -> int:
        self._objects.append(value)
        return len(self._objects) - 1

    def run(self, source: str) -> None:
        with self._on_the_clock():
            self._shell.execute(source)

    def run_definitions(self, source: str) -> None:
        self.run(self._shell.definitions(source))

    def look_up(self, name: str) -> list[Any]:
        return [self._names[name]] if name in self._names else []

    def call(self, function: Callable[..., Any], args: list[Any], kwargs: dict[str, Any]) -> Any:
        """The result, and those arguments that the call changed."""
        given: dict[Any, Any] = {**dict(enumerate(args)), **kwargs}
        mutable = {k: v for k, v in given.items() if isinstance(v, np.ndarray | list | dict)}
        before = {key: to_plain(value, id) for key, value in mutable.items()}
        with self._on_the_clock():
            result = function(*args, **kwargs)
        return result, {k: v for k, v in mutable.items() if to_plain(v, id) != before[k]}

    def outside_names(self, function: Any) -> dict[str, str]:
        return outside_names(function)

    def settle(self, names: Collection[str], reference: str | None, keep_own: bool) -> None:
        """Fix what later exercises get for these names: the student's, or else the reference's."""
        source = self._names
        if reference is not None:
            source = {**self._names, **self._settled, "__name__": "stand_in"}
            self._shell.execute(reference, source)
        for name in source.keys() & names:
            if callable(source[name]):
                self._settled[name] = source[name]
            if not (keep_own and callable(source[name])):
                self._names[name] = source[name]
        self.use_settled(())

    def use_settled(self, open_again: Collection[str]) -> None:
        for name in open_again:
            self._settled.pop(name, None)
            self._displaced.pop(name, None)
        for name, function in self._settled.items():
            if self._names.get(name, function) is not function:
                self._displaced[name] = self._names[name]
            self._names[name] = function

    def use_own(self) -> bool:
        self._names.update(self._displaced)
        return bool(self._displaced)


class _Unpickler(pickle.Unpickler):
    objects: list[Any]

    def persistent_load(self, pid: int) -> Any:
        return self.objects[pid]
