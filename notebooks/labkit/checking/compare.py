"""Comparing results by value and shape, whatever their Python type."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from labkit.checking.attempt import Attempt, attempt
from labkit.checking.exercise import Case, Exercise
from labkit.datasets import Array

FINGERPRINT_CASES = 4
FINGERPRINT_VALUES = 24


def as_numbers(value: Any) -> Array | None:
    try:
        array = np.asarray(value)
        if value is None or array.dtype.kind not in "biufO":
            return None
        return array.astype(float)
    except (TypeError, ValueError, OverflowError):
        return None


def as_parts(exercise: Exercise, value: Any) -> list[Array] | None:
    """One array for each value that should come back, or None if it cannot be read that way."""
    if len(exercise.parts) == 1:
        value = [value]
    elif isinstance(value, np.ndarray) and value.ndim > 0:
        value = list(value)
    if not isinstance(value, list | tuple) or len(value) != len(exercise.parts):
        return None
    parts = [part for part in map(as_numbers, value) if part is not None]
    return parts if len(parts) == len(value) else None


def close(got: Array, expected: Array, tolerance: float) -> bool:
    return got.shape == expected.shape and np.allclose(got, expected, rtol=1e-7, atol=tolerance)


@dataclass(frozen=True)
class Trial:
    """An attempt beside what was expected of it."""

    exercise: Exercise
    case: Case
    attempt: Attempt

    @classmethod
    def run(cls, exercise: Exercise, case: Case, function: Callable[..., Any]) -> "Trial":
        made = attempt(exercise, function, case.arguments, case.then, case.withheld)
        return cls(exercise, case, made)

    @cached_property
    def expected(self) -> list[Array]:
        parts = as_parts(self.exercise, self.case.expect)
        if parts is None:
            raise TypeError(f"A case of {self.exercise.name} must expect numbers.")
        return parts

    @cached_property
    def got(self) -> list[Array]:
        """Empty if the function raised, or returned something that cannot be compared."""
        parts = as_parts(self.exercise, self.attempt.value) or []
        if self.case.any_shape and parts and parts[0].shape == (1,):
            return [parts[0].reshape(self.expected[0].shape)]
        return parts

    @cached_property
    def wrong_parts(self) -> list[int]:
        if self.exercise.is_measured:
            return []
        return [i for i, got in enumerate(self.got) if not self.matches(i, got, self.expected[i])]

    @property
    def passed(self) -> bool:
        return bool(self.got) and not self.wrong_parts and not self.attempt.changed_arguments

    def tolerance(self, part: int) -> float:
        name = self.exercise.parts[part]
        return self.exercise.part_tolerances.get(name, self.exercise.tolerance)

    def matches(self, part: int, got: Array, expected: Array) -> bool:
        return close(got, expected, self.tolerance(part))


def fingerprint(trials: Sequence[Trial]) -> dict[str, Any]:
    """The shape and a sample of each value returned, on the first cases that came out wrong."""
    wrong = [(n, t) for n, t in enumerate(trials) if t.wrong_parts or t.exercise.is_measured]
    return {
        str(number): [[list(part.shape), _sample(part)] for part in trial.got]
        for number, trial in wrong[:FINGERPRINT_CASES]
    }


def has_fingerprint(trials: Sequence[Trial], known: Any) -> bool:
    own = fingerprint(trials)
    return own.keys() == known.keys() and all(
        shape == known_shape
        and np.allclose(values, known_values, 1e-4, trials[0].tolerance(part), equal_nan=True)
        for number in own
        for part, ((shape, values), (known_shape, known_values)) in enumerate(
            zip(own[number], known[number], strict=True)
        )
    )


def _sample(part: Array) -> list[float]:
    places = np.linspace(0, part.size - 1, min(part.size, FINGERPRINT_VALUES)).astype(int)
    return [float(value) for value in part.ravel()[places]]
