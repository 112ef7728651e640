"""Calling a student's function, and recording what it did."""

import copy
import io
import linecache
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np

from labkit.checking.exercise import Exercise


@dataclass(frozen=True)
class Failure:
    """An exception, placed at the innermost line of the cell that was being tried."""

    kind: str
    message: str
    line_number: int = 0
    line: str = ""

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        # The grader's exceptions were placed already, in the process that ran the code.
        if isinstance(placed := getattr(error, "failure", None), cls):
            return placed
        number, line, cell = 0, "", None
        for frame, frame_line in traceback.walk_tb(error.__traceback__):
            file = frame.f_code.co_filename
            if frame.f_globals.get("__name__") == "__main__" and cell in (None, file):
                number, line, cell = frame_line, linecache.getline(file, frame_line), file
        if isinstance(error, SyntaxError):
            number, line = error.lineno or 0, error.text or ""
        return cls(type(error).__name__, str(error)[:1000], number, line.strip())


@dataclass(frozen=True)
class Attempt:
    value: Any = None
    failure: Failure | None = None
    changed_arguments: tuple[str, ...] = ()


class _Sink(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


@contextmanager
def quietly() -> Iterator[None]:
    """Drop prints and warnings: neither makes an answer wrong."""
    sink: Any = _Sink()
    with (
        redirect_stdout(sink),
        redirect_stderr(sink),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        yield


def attempt(
    exercise: Exercise,
    function: Callable[..., Any],
    arguments: Mapping[str, Any],
    then: Sequence[Any] = (),
    withheld: Mapping[str, Any] | None = None,
) -> Attempt:
    given = copy.deepcopy(dict(arguments))
    try:
        with quietly():
            value = function(*given.values())
            if then:
                function(*copy.deepcopy(then))
            if exercise.observe and value is not None:
                seen, unseen = copy.deepcopy((list(arguments.values()), dict(withheld or {})))
                value = exercise.observe(value, *seen, **unseen)
    except (Exception, SystemExit) as error:
        return Attempt(failure=Failure.of(error))
    changed = tuple(
        name
        for name, original in arguments.items()
        if isinstance(original, np.ndarray | list) and not np.array_equal(original, given[name])
    )
    # A copy, because a function may hand out the same list again on its next call.
    return Attempt(_snapshot(value), changed_arguments=changed)


def _snapshot(value: Any) -> Any:
    if type(value) in (list, tuple):
        return [_snapshot(item) if len(value) < 10 else item for item in value]
    return value.copy() if isinstance(value, np.ndarray) else value
