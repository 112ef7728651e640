"""Weaker signs, for a slip that nothing else names. Each says only what was seen to be so."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from labkit.checking.attempt import attempt
from labkit.checking.compare import Trial, as_parts, close
from labkit.checking.finding import Finding


def broken_rule(trials: Sequence[Trial]) -> Finding | None:
    for rule in trials[0].exercise.rules:
        for trial in trials:
            shapes_fit = all(
                g.shape == e.shape for g, e in zip(trial.got, trial.expected, strict=False)
            )
            if (
                trial.wrong_parts
                and shapes_fit
                and rule.is_broken(trial.case.arguments, *trial.got)
            ):
                return Finding(rule.name, rule.question)
    return None


def returned_unchanged(trial: Trial) -> Finding | None:
    for part in trial.wrong_parts:
        name = trial.exercise.parts[part]
        if name in trial.case.arguments and np.array_equal(
            trial.got[part], trial.case.arguments[name]
        ):
            question = (
                f"`{name}` comes back as it was given. Do you return the one that you update?"
            )
            return Finding("returned-unchanged", question)
    return None


def depends_on_order(function: Callable[..., Any], trial: Trial) -> Finding | None:
    exercise, arguments = trial.exercise, trial.case.arguments
    if not exercise.unordered:
        return None
    backwards = {name: arguments[name][::-1].copy() for name in exercise.unordered}
    parts = as_parts(exercise, attempt(exercise, function, {**arguments, **backwards}).value)
    if parts is None or all(
        close(new, old, 1e-6) or close(np.flip(np.atleast_1d(new), 0), old, 1e-6)
        for old, new in zip(trial.got, parts, strict=True)
    ):
        return None
    return Finding(
        "row-order",
        "The same rows in another order give another result. Does something carry over from one "
        "row to the next, or are some rows left out?",
    )


def near_miss(wrong: Sequence[Trial]) -> Finding | None:
    for trial in wrong:
        for got, expected in zip(trial.got, trial.expected, strict=True):
            if not close(got, expected, 1e-3):
                return None
    question = (
        "Close, but not exact. Is a constant rounded, a small number added, or a setting changed?"
    )
    return Finding("near-miss", question)


def wrong_part(wrong: Sequence[Trial]) -> Finding | None:
    """Later parts follow from earlier ones, so the first wrong part is the one to look at."""
    exercise = wrong[0].exercise
    first = min(part for trial in wrong for part in trial.wrong_parts)
    question = exercise.part_questions.get(exercise.parts[first])
    return Finding("wrong-part", question) if question else None
