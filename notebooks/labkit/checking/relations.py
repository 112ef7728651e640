"""Slips that show as an exact relation between what came back and what was expected."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np

from labkit.checking.compare import Part, Trial, Trials, close
from labkit.checking.sentence import Sentence, say

# Each gives the factor from the rows and the columns of the first array that was passed.
_FACTORS: dict[str, Callable[[int, int], float]] = {
    "missing-mean": lambda m, n: m,
    "divided-twice": lambda m, n: 1 / m,
    "divided-by-columns": lambda m, n: m / n,
    "divided-by-size": lambda m, n: 1 / n,
    "one-row-fewer": lambda m, n: m / max(m - 1, 1),
    "one-row-more": lambda m, n: m / (m + 1),
    "halved": lambda m, n: 0.5,
    "doubled": lambda m, n: 2,
    "percent": lambda m, n: 100,
    "log-base-10": lambda m, n: 1 / np.log(10),
    "log-base-2": lambda m, n: 1 / np.log(2),
    "sign-flip": lambda m, n: -1,
    "negative-sum": lambda m, n: -m,
}


_TRANSFORMS: dict[str, Callable[[Part], Part]] = {
    "complement": lambda e: 1 - e,
    "transposed": np.transpose,
    "lost-sign": np.abs,
    "truncated": np.trunc,
    "sorted": lambda e: np.sort(e) if e.ndim == 1 else e,
    "reversed": lambda e: e[::-1] if e.ndim == 1 else e,
}
# A relation must hold on the case that is shown, and on so many after it.
_CONFIRMING = 2


def relation(trials: Trials, first: Trial) -> Sentence | None:
    """Of the first wrong part that has one, with any other part that has the same."""
    for key, parts, holds in relations_on(first):
        later = [t for t in islice(trials.after(first), _CONFIRMING) if t.has_numbers]
        # An overflow or a new wrong shape may be a second mistake. A right first case may not.
        others = [t for t in later if t.is_finite and t.misshapen <= first.misshapen]
        others.append(trials.trial(0))
        if key == "truncated":
            # Zeros have many causes, unless decimals came out right before.
            parts = [part for part in parts if first.number or first.got[part].any()]
            others = [trial for trial in others if trial.wrong_parts]
        if parts := [part for part in parts if all(holds(trial, part) for trial in others)]:
            if key == "swapped-order":
                return say(key, ", ".join(f"`{name}`" for name in first.exercise.parts))
            return say(key, first.subject(parts), _table(first)[0])
    return None


def relations_on(trial: Trial) -> Iterator[tuple[str, list[int], Callable[[Trial, int], bool]]]:
    """Each relation that holds on this one case, with the parts for which it does."""
    if not trial.has_numbers or not trial.is_finite:
        return
    tests: dict[str, Callable[[Trial, int], bool]] = {
        "swapped-order": _swapped,
        "wrong-shape": _reshaped,
        **{key: partial(_scaled, key) for key in _FACTORS},
        **{key: partial(_transformed, key) for key in _TRANSFORMS},
        "rounded": _rounded,
    }
    for key, holds in tests.items():
        if parts := [part for part in trial.wrong_parts if holds(trial, part)]:
            yield key, parts, holds


def factors() -> Sequence[Callable[[Trial], float]]:
    return [partial(_factor, key) for key in _FACTORS]


def is_factor(sentence: Sentence) -> bool:
    return sentence.key in _FACTORS


def _table(trial: Trial) -> tuple[str, int, int]:
    """The name, rows and columns of the first array among the arguments."""
    for name, value in trial.case.arguments.items():
        if isinstance(value, np.ndarray) and value.ndim and value.size:
            return name, len(value), value.size // len(value)
    return "", 1, 1


def _factor(key: str, trial: Trial) -> float:
    name, rows, columns = _table(trial)
    needs_table = _FACTORS[key](3, 5) != _FACTORS[key](7, 11)
    return np.nan if needs_table and not name else _FACTORS[key](rows, columns)


def _scaled(key: str, trial: Trial, part: int) -> bool:
    return trial.matches(part, trial.got[part] / _factor(key, trial), trial.expected[part])


def _transformed(key: str, trial: Trial, part: int) -> bool:
    return trial.matches(part, trial.got[part], _TRANSFORMS[key](trial.expected[part]))


def _swapped(trial: Trial, _part: int) -> bool:
    return len(trial.got) > 1 and all(
        any(trial.matches(part, got, expected) for got in trial.got)
        for part, expected in enumerate(trial.expected)
    )


def _reshaped(trial: Trial, part: int) -> bool:
    return trial.matches(part, trial.got[part].ravel(), trial.expected[part].ravel())


def _rounded(trial: Trial, part: int) -> bool:
    got, expected = trial.got[part], trial.expected[part]
    return any(
        np.array_equal(got, got.round(digits))
        and close(got, expected, 0.5 * 10**-digits + trial.tolerance(part) / 10)
        for digits in range(1, 7)
    )
