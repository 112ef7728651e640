"""What a test does to a library's own state, repeated for the student's process.

That is a seed for the global random numbers, and a library function that it replaces or deletes.
"""

import ast
import inspect
import random
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, wraps
from types import ModuleType
from typing import Any

import numpy as np

from logreg_grader.judge.syntax import parse
from logreg_grader.sandbox.lending import is_local, made_by_tests
from logreg_grader.sandbox.remote import caller_of, is_remote

Change = tuple[Any, ...]

_ABSENT = object()
# What is printed comes back with each reply.
_STREAMS = {"stdout", "stderr"}
_seeded = False


def prepare_libraries() -> None:
    """Once, in a judge."""
    for holder, name in [
        (random, "seed"),
        (random, "setstate"),
        (np.random, "seed"),
        (np.random, "set_state"),
    ]:
        setattr(holder, name, _noticed(getattr(holder, name)))
    for name in ("getsource", "getsourcelines", "isfunction", "isgeneratorfunction", "signature"):
        setattr(inspect, name, _where_it_lives(getattr(inspect, name)))


def _noticed(seed: Callable[..., None]) -> Callable[..., None]:
    @wraps(seed)
    def noticed(*args: Any, **kwargs: Any) -> None:
        global _seeded
        _seeded = True
        seed(*args, **kwargs)

    return noticed


def _where_it_lives(inquiry: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(inquiry)
    def inquire(subject: Any, *args: Any, **kwargs: Any) -> Any:
        if is_remote(subject):
            return caller_of(subject).call(inquire, subject, *args, **kwargs)
        return inquiry(subject, *args, **kwargs)

    return inquire


@lru_cache(maxsize=1024)
def _patchable(source: str) -> frozenset[str]:
    """The attributes that a test may replace. Most have none, and are spared the search."""
    if re.search(r"\b(patch|setattr|delattr)\b", source):
        return frozenset(re.findall(r"\w+", source)) - _STREAMS
    attributes = (node for node in ast.walk(parse(source)) if isinstance(node, ast.Attribute))
    return frozenset(a.attr for a in attributes if not isinstance(a.ctx, ast.Load)) - _STREAMS


class LibraryChanges:
    """Those of one test, each as a request to the student's process."""

    def __init__(self, source: str = "", names: Iterable[Any] = ()) -> None:
        global _seeded
        _seeded, self._names = False, names
        self._words = _patchable(source)
        self._searched: set[str] = set()
        self._modules: list[ModuleType] = []
        self._originals = dict(self._attributes())
        self._patched: dict[tuple[Any, str], Any] = {}

    def since_last_call(self) -> Iterator[Change]:
        global _seeded
        if _seeded:
            _seeded = False
            yield "seed", random.getstate(), np.random.get_state()
        if not self._words:
            return
        now = dict(self._attributes())
        for key, value in now.items():
            # Of a module that was imported during the test, only the value tells.
            if key not in self._originals and not made_by_tests(value):
                self._originals[key] = value
        patched = {
            key: now.get(key, _ABSENT)
            for key in {*now, *self._originals}
            if now.get(key, _ABSENT) is not self._originals.get(key, _ABSENT)
        }
        before, self._patched = self._patched, patched
        for key in before.keys() - patched.keys():
            yield "unpatch", *key
        for key, value in patched.items():
            if key not in before or before[key] is not value:
                yield "patch", *key, [] if value is _ABSENT else [value]

    def undo(self) -> list[Change]:
        """Whatever the test has left replaced is put back, here and over there."""
        for holder, name in self._patched.keys() & self._originals.keys():
            setattr(holder, name, self._originals[holder, name])
        return [("unpatch", *key) for key in self._patched]

    def _attributes(self) -> Iterator[tuple[tuple[Any, str], Any]]:
        """Those that the test names, of every library module and of the classes that it holds."""
        if not self._words:
            return
        for name in sys.modules.keys() - self._searched:
            self._searched.add(name)
            module = sys.modules[name]
            is_named = type(module) is ModuleType and vars(module).keys() & self._words
            if is_named and not is_local(module):
                self._modules.append(module)
        classes = [c for c in self._names if issubclass(type(c), type) and not is_remote(c)]
        for holder in [*self._modules, *classes]:
            for name in vars(holder).keys() & self._words:
                yield (holder, name), vars(holder)[name]
