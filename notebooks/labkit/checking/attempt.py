"""Calling a student's function, and recording what it did."""

import copy
import linecache
import random
import re
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np

from labkit.checking.exercise import Case, Exercise
from labkit.prints import FirstLines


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
        message = str(error)
        # Cross-validation quotes the whole traceback of a fit that failed. Its end is the cause.
        if causes := re.findall(r"\n[\w.]+Error: (.*)", message):
            message = f"{message.strip().splitlines()[0]} {causes[-1]}"
        return cls(type(error).__name__, message[:1000], number, line.strip())


@dataclass(frozen=True)
class Attempt:
    # What is compared: what came back, or what the exercise's `observe` made of it.
    value: Any = None
    failure: Failure | None = None
    changed_arguments: tuple[str, ...] = ()
    printed: str = ""
    returned: Any = None
    # The value as it was before the case's second call, if it has one.
    earlier: Any = None
    # Whether a solver of scikit-learn's said that it had stopped too early.
    unconverged: bool = False


@contextmanager
def quietly() -> Iterator[FirstLines]:
    """Hold back prints and warnings: neither makes an answer wrong."""
    printed: Any = FirstLines()
    with (
        redirect_stdout(printed),
        redirect_stderr(printed),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        yield printed


@contextmanager
def seeded() -> Iterator[None]:
    """Random numbers repeat within the block, and go on after it as if it had not run."""
    states = random.getstate(), np.random.get_state()
    random.seed(0)
    np.random.seed(0)
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])


def attempt(exercise: Exercise, function: Callable[..., Any], case: Case) -> Attempt:
    given = copy.deepcopy(dict(case.arguments))
    returned = earlier = None
    # A measured model must reach the same level in the self-check and in grading.
    with quietly() as printed, seeded() if exercise.is_measured else nullcontext():
        try:
            with warnings.catch_warnings(
                record=True, action="always", category=UserWarning
            ) as caught:
                returned = function(*given.values())
            value = _observed(exercise, case, returned)
            if case.then:
                function(*copy.deepcopy(case.then))
                earlier, value = value, _observed(exercise, case, returned)
        except (Exception, SystemExit) as error:
            return Attempt(None, Failure.of(error), (), printed.text(), returned)
    changed = tuple(name for name, old in case.arguments.items() if _differs(old, given[name]))
    unconverged = any(warning.category.__name__ == "ConvergenceWarning" for warning in caught)
    return Attempt(value, None, changed, printed.text(), returned, earlier, unconverged)


def _observed(exercise: Exercise, case: Case, value: Any) -> Any:
    if exercise.observe and value is not None:
        seen, unseen = copy.deepcopy((list(case.arguments.values()), dict(case.withheld)))
        value = exercise.observe(value, *seen, **unseen)
    # A copy, because a function may hand out the same list again on its next call.
    return _snapshot(value)


def _differs(old: Any, new: Any) -> bool:
    if isinstance(old, np.ndarray):
        return bool(old.shape != new.shape or old.tobytes() != new.tobytes())
    if isinstance(old, list):
        return len(old) != len(new) or any(map(_differs, old, new))
    if hasattr(old, "equals"):
        return not old.equals(new)
    return isinstance(old, int | float | str) and old is not new and bool(np.any(old != new))


def _snapshot(value: Any) -> Any:
    if type(value) in (list, tuple):
        return [_snapshot(item) if len(value) < 10 else item for item in value]
    return value.copy() if type(value) in (np.ndarray, dict) else value
