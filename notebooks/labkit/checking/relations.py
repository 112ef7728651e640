"""Slips that show as a simple relation between what came back and what was expected."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from labkit.checking.compare import Trial, close
from labkit.checking.finding import Finding
from labkit.datasets import Array

# Each gives the factor from the number of examples and the number of features.
_FACTORS: list[tuple[str, Callable[[int, int], float], str]] = [
    ("missing-mean", lambda m, n: m, "Is this a sum or a mean?"),
    ("divided-twice", lambda m, n: 1 / m, "Do you divide a mean by the number of examples again?"),
    ("wrong-divisor", lambda m, n: m / n, "Do you divide by the number of features, not examples?"),
    ("wrong-divisor", lambda m, n: 1 / n, "Do you divide by the size of X, not its rows?"),
    ("wrong-divisor", lambda m, n: m / max(m - 1, 1), "Do you divide by m - 1, not by m?"),
    ("wrong-divisor", lambda m, n: m / (m + 1), "Do you divide by m + 1, not by m?"),
    ("wrong-divisor", lambda m, n: 0.5, "It is half what it should be. Is there a stray 1/2?"),
    ("doubled", lambda m, n: 2, "It is twice what it should be. Is there a stray 2?"),
    ("percent", lambda m, n: 100, "Is this a percentage, where a fraction is asked for?"),
    ("wrong-log-base", lambda m, n: 1 / np.log(10), "Is that `log10`, not the natural logarithm?"),
    ("wrong-log-base", lambda m, n: 1 / np.log(2), "Is that `log2`, not the natural logarithm?"),
]

_TRANSFORMS: list[tuple[str, Callable[[Array], Array], str]] = [
    ("sign-flip", np.negative, "The size is right and the sign is not. Is a minus lost, or extra?"),
    ("complement", lambda e: 1 - e, "It is 1 minus what it should be. Are two sides swapped?"),
    ("wrong-transpose", np.transpose, "The values are right. Are rows and columns swapped?"),
    ("lost-sign", np.abs, "Negative values come back positive. Is there a stray `abs`?"),
    (
        "integer-dtype",
        np.trunc,
        "The decimals are cut off. Do you store the result in an integer array, such as "
        "`np.zeros_like` of an integer input?",
    ),
    (
        "sorted",
        lambda e: np.sort(e) if e.ndim == 1 else e,
        "The right values are sorted. Can you keep their order?",
    ),
    (
        "reversed",
        lambda e: e[::-1] if e.ndim == 1 else e,
        "The right values are in reverse order. Do you reorder them?",
    ),
]


def relation(wrong: Sequence[Trial]) -> Finding | None:
    """A relation that holds for every wrong value of every one of these trials."""
    first = wrong[0]
    if len(first.got) > 1 and all(map(_reordered, wrong)):
        order = ", ".join(first.exercise.parts)
        return Finding("swapped-order", f"The values are right. Are they in the order {order}?")
    for name, transform, question in _TRANSFORMS:
        if all(t.matches(i, t.got[i], transform(t.expected[i])) for t, i in _wrong_parts(wrong)):
            return Finding(name, _where(wrong) + question)
    for sign, also in ((1, ""), (-1, " The sign is flipped too.")):
        for name, factor, question in _FACTORS:
            if all(_scaled(t, i, sign * factor(*_size(t))) for t, i in _wrong_parts(wrong)):
                m = _size(first)[0]
                evidence = f"That is {m} times too large, and there are {m} examples."
                evidence = evidence if name == "missing-mean" else ""
                return Finding(name, _where(wrong) + question + also, evidence)
    # A result of exactly 0 or 1 is more likely some other slip.
    whole = all((t.got[i] % 1 == 0).all() for t, i in _wrong_parts(wrong))
    for digits in [] if whole else range(1, 7):
        if all(
            close(t.got[i], t.expected[i].round(digits), t.tolerance(i) / 100)
            for t, i in _wrong_parts(wrong)
        ):
            question = "The value has too few digits. Do you round it, or try only round values?"
            return Finding("rounded", _where(wrong) + question)
    return None


def misshapen(trial: Trial) -> Finding | None:
    for part in trial.wrong_parts:
        got, expected = trial.got[part], trial.expected[part]
        if got.shape == expected.shape:
            continue
        if got.size == expected.size:
            name = "wrong-shape"
            question = "has the right number of values in the wrong shape. Is there a `reshape`, "
            question += "`squeeze`, `keepdims` or pair of brackets too many, or too few?"
        elif expected.ndim == 0:
            name, question = "not-reduced", "should be one number. Is a last step missing?"
        elif got.ndim == 0:
            name, question = "over-reduced", "is one number, where an array is due. Does a sum or "
            question += "a mean lack its `axis`, or a `return` sit inside a loop?"
        elif got.ndim > expected.ndim:
            name, question = "broadcasting", "has an axis too many. Was a column, shape (m, 1), "
            question += "broadcast against a flat array, or is a sum missing?"
        else:
            name, question = "wrong-length", "has too many or too few values. What should there "
            question += "be one of them for?"
        subject = trial.exercise.parts[part]
        subject = f"`{subject}`" if len(trial.got) > 1 else "The result"
        return Finding(name, f"{subject} {question}")
    return None


def _wrong_parts(trials: Sequence[Trial]) -> Iterator[tuple[Trial, int]]:
    return ((trial, part) for trial in trials for part in trial.wrong_parts)


def _where(trials: Sequence[Trial]) -> str:
    names = trials[0].exercise.parts
    wrong = sorted({part for _, part in _wrong_parts(trials)})
    return (
        "" if len(wrong) == len(names) else f"Look at `{'` and `'.join(names[i] for i in wrong)}`. "
    )


def _size(trial: Trial) -> tuple[int, int]:
    first = next(iter(trial.case.arguments.values()), 0)
    shape = list(first.shape) if isinstance(first, np.ndarray) and first.size else []
    m, n, *_ = (*shape, 1, 1)
    return m, n


def _scaled(trial: Trial, part: int, factor: float) -> bool:
    return trial.matches(part, trial.got[part] / factor, trial.expected[part])


def _reordered(trial: Trial) -> bool:
    return all(
        any(trial.matches(part, got, expected) for got in trial.got)
        for part, expected in enumerate(trial.expected)
    )
