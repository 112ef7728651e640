"""Naming the slip behind a wrong answer, from the way in which the function behaves."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from labkit.checking import clues, exceptions, relations
from labkit.checking.attempt import attempt
from labkit.checking.compare import Trial, as_numbers, as_parts, has_fingerprint
from labkit.checking.finding import Finding
from labkit.checking.outside_names import outside_names


def diagnose(function: Callable[..., Any], trials: Sequence[Trial]) -> Finding | None:
    """Explain the first failed trial, by the surest sign there is. No sign, no diagnosis."""
    first = next(trial for trial in trials if not trial.passed)
    if first.attempt.failure:
        return (
            _notebook_variable(function)
            or exceptions.explain(first.attempt.failure)
            or _integer_input(function, first)
            or _edge_case(first, trials)
        )
    if not first.got:
        return _unreadable(first)
    if not first.wrong_parts:
        return _changed_argument(first)
    if first.case.then:
        question = (
            "A later call changes the model that you returned. Does each call make a new one?"
        )
        return Finding("shared-model", question)
    wrong = [trial for trial in trials if trial.wrong_parts]
    return (
        known_slip(trials)
        or _notebook_variable(function)
        or relations.relation(wrong)
        or _unrepeatable(function, first)
        or _integer_input(function, first)
        or _ignored_argument(function, trials[0])
        or _changed_argument(first)
        or relations.misshapen(first)
        or _edge_case(first, trials)
        or _not_finite(first)
        or clues.returned_unchanged(first)
        or clues.broken_rule(trials)
        or clues.depends_on_order(function, first)
        or clues.wrong_part(wrong)
        or clues.near_miss(wrong)
    )


def _unreadable(trial: Trial) -> Finding:
    parts = trial.exercise.parts
    if trial.attempt.value is None:
        question = "Nothing came back. Is `return` missing, or do you only `print` the result?"
        return Finding("missing-return", question)
    value = trial.attempt.value
    if len(parts) > 1 and isinstance(value, list) and len(value) == len(parts):
        name = next(n for n, part in zip(parts, value, strict=True) if as_numbers(part) is None)
        return Finding(
            "wrong-return", f"`{name}` is not a number or an array. What do you put there?"
        )
    if len(parts) > 1:
        return Finding("wrong-return", f"Do you return {len(parts)} values: {', '.join(parts)}?")
    question = "What came back is not one number or one array of numbers. What do you `return`?"
    return Finding("wrong-return", question)


def _changed_argument(trial: Trial) -> Finding | None:
    for name in trial.attempt.changed_arguments:
        return Finding(
            "mutates-input",
            f"Your function changes the caller's `{name}`. Do you write into it, with `-=`, "
            "`[...] =` or `.sort()`, where you could make a new array?",
        )
    return None


def known_slip(trials: Sequence[Trial]) -> Finding | None:
    fitting = [s for s in trials[0].exercise.slips if has_fingerprint(trials, s.fingerprint)]
    if len({slip.question for slip in fitting}) != 1:
        return None
    return Finding(fitting[0].name, fitting[0].question)


def _notebook_variable(function: Callable[..., Any]) -> Finding | None:
    names = [name for name, kind in outside_names(function).items() if kind == "data"]
    if not names:
        return None
    return Finding(
        "uses-global",
        f"Your function reads `{'` and `'.join(names)}` from the notebook. Can it work from its "
        "arguments alone?",
    )


def _unrepeatable(function: Callable[..., Any], trial: Trial) -> Finding | None:
    if not _differs(function, trial, {}):
        return None
    return Finding(
        "unrepeatable",
        "The same input gives another result each time. Is something random left unseeded, or is a "
        "list kept from one call to the next?",
    )


def _integer_input(function: Callable[..., Any], trial: Trial) -> Finding | None:
    arguments = dict(trial.case.arguments)
    for name, value in arguments.items():
        if isinstance(value, np.ndarray) and value.dtype.kind == "i":
            arguments[name] = value.astype(float)
    if not replace(trial, attempt=attempt(trial.exercise, function, arguments)).passed:
        return None
    return Finding(
        "integer-dtype",
        "It is right for decimals and wrong for the same numbers as integers. Do you store a result "
        "in an array of the input's type?",
    )


def _ignored_argument(function: Callable[..., Any], trial: Trial) -> Finding | None:
    variations = trial.exercise.variations
    if not trial.got:
        return None
    ignored = [n for n, other in variations.items() if not _differs(function, trial, {n: other})]
    if not ignored:
        return None
    if len(ignored) == len(variations):
        return Finding(
            "hard-coded",
            "The result stays the same when the input changes. Is a value typed in, or does a step "
            "always come out the same?",
        )
    return Finding(
        "ignores-argument",
        f"Changing `{'` or `'.join(ignored)}` does not change your result. "
        "Is it left out, or is its effect lost on the way?",
    )


def _differs(function: Callable[..., Any], trial: Trial, changes: dict[str, Any]) -> bool:
    again = attempt(trial.exercise, function, {**trial.case.arguments, **changes})
    parts = as_parts(trial.exercise, again.value)
    return parts is None or not all(
        np.array_equal(old, new, equal_nan=True) for old, new in zip(trial.got, parts, strict=True)
    )


def _edge_case(first: Trial, trials: Sequence[Trial]) -> Finding | None:
    questions = [t.case.question for t in trials if not t.passed and t.case.question]
    if first is trials[0] or not questions:
        return None
    return Finding("edge-case", questions[0], "The inputs before this one came out right.")


def _not_finite(trial: Trial) -> Finding | None:
    if all(np.isfinite(part).all() for part in trial.got):
        return None
    return Finding(
        "not-finite",
        "The result holds `nan` or `inf`. Which step first makes one: a power that is too large, "
        "a division by zero, or the logarithm of zero or less?",
    )
