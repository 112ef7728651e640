"""Recognising a known slip by the wrong values that it returns."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from labkit.checking.compare import Part, Trial, Trials
from labkit.checking.exercise import Slip
from labkit.checking.sentence import Sentence, say

FINGERPRINT_CASES = 4
FINGERPRINT_VALUES = 24
# So many numbers in common, which are neither round nor among the inputs, are no accident.
_NO_ACCIDENT = 2


def fingerprint(trials: Iterable[Trial]) -> dict[str, Any]:
    """The shape and a sample of each value returned, on the first cases that came out wrong."""
    wrong = [t for t in trials if t.wrong_parts or (t.got and t.exercise.is_measured)]
    return {
        str(trial.number): [[list(part.shape), _sample(part)] for part in trial.got]
        for trial in wrong[:FINGERPRINT_CASES]
    }


def known_slip(
    trials: Trials, first: Trial, factor: Callable[[Trial], float] | None = None
) -> Sentence | None:
    """The slip that returns these values, or these divided by `factor`, from `first` on."""
    alive = [
        slip
        for slip in trials.exercise.slips
        if _first_case(slip, trials) == first.number and _fits(slip, first, factor)
    ]
    alive = [slip for slip in alive if _fits(slip, first, factor, every_part=True)] or alive
    telling, later = count_telling(first), trials.after(first)
    while any(_has_cases_after(slip, first.number) for slip in alive):
        trial = next(later, None)
        if trial is None:
            break
        first = trial
        if not trial.got:
            alive = [slip for slip in alive if str(trial.number) not in slip.fingerprint] or alive
        # A crash or an overflow may be a second mistake.
        if not trial.got or (telling and not trial.is_finite):
            continue
        fitting = [slip for slip in alive if _allows(slip, trial, factor)]
        if not fitting and telling >= _NO_ACCIDENT and not trials.exercise.is_measured:
            break
        alive, telling = fitting, telling + count_telling(trial)
        if telling > _NO_ACCIDENT and len(alive) == 1 and not trials.exercise.is_measured:
            break
    if len({slip.question for slip in alive}) != 1 or (factor and telling < _NO_ACCIDENT):
        return None
    return say("slip", alive[0].name, alive[0].question)


def could_be_slip(trial: Trial) -> bool:
    """Whether a slip returns these values on this one case."""
    known = (slip for slip in trial.exercise.slips if str(trial.number) in slip.fingerprint)
    return any(_fits(slip, trial, None) for slip in known)


def count_telling(trial: Trial, parts: Sequence[int] | None = None) -> int:
    """How many of the wrong numbers could not have come about by chance."""
    given = [v for v in trial.case.arguments.values() if isinstance(v, np.ndarray)]
    values = {
        value
        for part in (trial.wrong_parts if parts is None else parts)
        for value in _sample(trial.got[part])
        if isinstance(value, float) and math.isfinite(value) and abs(value - round(value, 2)) > 1e-9
    }
    return sum(not any((array == value).any() for array in given) for value in values)


def _first_case(slip: Slip, trials: Trials) -> int | None:
    return next((number for number in trials.numbers if str(number) in slip.fingerprint), None)


def _has_cases_after(slip: Slip, number: int) -> bool:
    """A fingerprint that is not full says that the slip is right on all later cases."""
    return len(slip.fingerprint) < FINGERPRINT_CASES or max(map(int, slip.fingerprint)) > number


def _allows(slip: Slip, trial: Trial, factor: Callable[[Trial], float] | None) -> bool:
    if str(trial.number) in slip.fingerprint:
        return _fits(slip, trial, factor)
    return not trial.wrong_parts or not _has_cases_after(slip, trial.number)


def _fits(
    slip: Slip, trial: Trial, factor: Callable[[Trial], float] | None, every_part: bool = False
) -> bool:
    """A second mistake may spoil a part that the slip leaves right."""
    known = slip.fingerprint[str(trial.number)]
    got = [part / factor(trial) for part in trial.got] if factor else trial.got
    same = [i for i, part in enumerate(got) if _same(part, known[i], trial.tolerance(i))]
    if len(same) == len(known):
        return True
    if every_part or not same or trial.exercise.is_measured:
        return False
    own = [i for i, e in enumerate(trial.expected) if not _same(e, known[i], trial.tolerance(i))]
    return set(own) <= set(same) and count_telling(trial, own) >= _NO_ACCIDENT


def _same(part: Part, known: Sequence[Any], tolerance: float) -> bool:
    return list(part.shape) == known[0] and all(
        str(a) == str(b)
        or (str not in (type(a), type(b)) and math.isclose(a, b, rel_tol=1e-4, abs_tol=tolerance))
        for a, b in zip(_sample(part), known[1], strict=True)
    )


def _sample(part: Part) -> list[Any]:
    if part.size > FINGERPRINT_VALUES:
        part = part.ravel()[np.linspace(0, part.size - 1, FINGERPRINT_VALUES).astype(int)]
    return list(part.ravel().tolist())
