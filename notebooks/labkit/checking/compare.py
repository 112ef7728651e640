"""Comparing results by value and shape, whatever their Python type."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from labkit.checking.attempt import Attempt, attempt
from labkit.checking.exercise import Case, Exercise
from labkit.checking.sentence import listed

# One returned value: an array of floats, or of objects where there is text among the numbers.
Part = NDArray[Any]


def as_part(value: Any) -> Part | None:
    """A dict becomes a table with a row for each key, in sorted order."""
    if isinstance(value, Mapping):
        value = [list(row) for row in sorted(_flattened(value).items())]
    try:
        array = np.asarray(value)
        if array.dtype.kind in "biuf":
            return array.astype(float)
        array = np.asarray(value, dtype=object)
        items = [str(item) if isinstance(item, str) else float(item) for item in array.flat]
    except (TypeError, ValueError, OverflowError):
        return None
    has_text = any(isinstance(item, str) for item in items)
    return np.array(items, dtype=object if has_text else float).reshape(array.shape)


def _flattened(value: Any, path: str = "") -> dict[str, Any]:
    """Each number or text in nested dicts and lists, under the keys that lead to it."""
    if isinstance(value, Mapping):
        items = list(value.items())
    elif isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0:
        items = list(enumerate(value))
    else:
        return {path: "None" if value is None else value}
    return {
        key: leaf
        for step, item in items
        for key, leaf in _flattened(item, f"{path}/{step}" if path else str(step)).items()
    }


def unpacked(exercise: Exercise, value: Any) -> list[Any]:
    """One item for each value that should come back, or none if it cannot be read that way."""
    if len(exercise.parts) == 1:
        return [value]
    is_sequence = isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim)
    return list(value) if is_sequence and len(value) == len(exercise.parts) else []


def close(got: Part, expected: Part, tolerance: float) -> bool:
    if got.shape != expected.shape:
        return False
    if object in (got.dtype, expected.dtype):
        return all(
            g == e if str in (type(g), type(e)) else close(np.array(g), np.array(e), tolerance)
            for g, e in zip(got.flat, expected.flat, strict=True)
        )
    return bool(np.allclose(got, expected, rtol=1e-7, atol=tolerance, equal_nan=True))


def _was_rounded(got: Part, expected: Part) -> bool:
    if got.dtype != float:
        return False
    is_short = np.abs(got - got.round(5)).max(initial=0) < 1e-12
    return bool(is_short and np.abs(expected - expected.round(5)).max(initial=0) > 1e-7)


@dataclass(frozen=True)
class Trial:
    """An attempt beside what was expected of it."""

    exercise: Exercise
    case: Case
    attempt: Attempt
    # The case's place among the exercise's cases.
    number: int = 0

    @classmethod
    def run(
        cls, exercise: Exercise, case: Case, function: Callable[..., Any], number: int = 0
    ) -> "Trial":
        return cls(exercise, case, attempt(exercise, function, case), number)

    def again(self, function: Callable[..., Any]) -> "Trial":
        return Trial.run(self.exercise, self.case, function, self.number)

    @cached_property
    def expected(self) -> list[Part]:
        parts = self._read(self.case.expect)
        if not parts:
            raise TypeError(f"A case of {self.exercise.name} must expect numbers or text.")
        return parts

    @cached_property
    def got(self) -> list[Part]:
        """Empty if the function raised, or returned something that cannot be compared."""
        parts = self._read(self.attempt.value)
        if not parts or self.case.expect is None or self.exercise.is_measured:
            return parts
        if any(g.dtype == object != e.dtype for g, e in zip(parts, self.expected, strict=True)):
            return []
        if self.case.any_shape and parts[0].shape == (1,):
            return [parts[0].reshape(self.expected[0].shape)]
        return parts

    @cached_property
    def wrong_parts(self) -> list[int]:
        if self.exercise.is_measured:
            return []
        return [
            part
            for part, (got, expected) in enumerate(zip(self.got, self.expected, strict=False))
            if not self.matches(part, got, expected)
            or (self.exercise.unrounded and _was_rounded(got, expected))
        ]

    @property
    def was_right_earlier(self) -> bool:
        """Before the case's second call."""
        return replace(self, attempt=Attempt(self.attempt.earlier)).passed

    @property
    def passed(self) -> bool:
        return bool(self.got) and not self.wrong_parts and not self.attempt.changed_arguments

    @property
    def misshapen(self) -> set[int]:
        return {i for i in self.wrong_parts if self.got[i].shape != self.expected[i].shape}

    @property
    def has_numbers(self) -> bool:
        return bool(self.got) and all(part.dtype == float for part in self.got + self.expected)

    @property
    def is_finite(self) -> bool:
        return all(part.dtype == object or np.isfinite(part).all() for part in self.got)

    def tolerance(self, part: int) -> float:
        name = self.exercise.parts[part]
        return self.exercise.part_tolerances.get(name, self.exercise.tolerance)

    def matches(self, part: int, got: Part, expected: Part) -> bool:
        return close(got, expected, self.tolerance(part))

    def subject(self, parts: Sequence[int]) -> str:
        """How a sentence names these parts."""
        names = self.exercise.parts
        return listed(names[i] for i in parts) if len(names) > 1 else "the result"

    def _read(self, value: Any) -> list[Part]:
        items = unpacked(self.exercise, value)
        # A pandas object counts with its labels only where the reference's has labels.
        reference = value if self.case.expect is None else self.case.expect
        for number, wanted in enumerate(unpacked(self.exercise, reference)[: len(items)]):
            if has_labels(wanted) and hasattr(items[number], "to_dict"):
                items[number] = items[number].to_dict()
        parts = [part for part in map(as_part, items) if part is not None]
        return parts if len(parts) == len(items) else []


def has_labels(value: Any) -> bool:
    return isinstance(value, Mapping) or hasattr(value, "to_dict")


class Trials:
    """A function on an exercise's cases. A case is run when it is first looked at."""

    def __init__(self, exercise: Exercise, function: Callable[..., Any], grading: bool = False):
        self.exercise, self.function = exercise, function
        self.numbers = [n for n, case in enumerate(exercise.cases) if case.graded or not grading]
        self._done: dict[int, Trial] = {}

    def __iter__(self) -> Iterator[Trial]:
        return map(self.trial, self.numbers)

    def trial(self, number: int) -> Trial:
        if number not in self._done:
            case = self.exercise.cases[number]
            self._done[number] = Trial.run(self.exercise, case, self.function, number)
        return self._done[number]

    def after(self, trial: Trial) -> Iterator[Trial]:
        return (self.trial(number) for number in self.numbers if number > trial.number)

    def first_failure(self) -> Trial | None:
        return next((trial for trial in self if not trial.passed), None)
