"""Comparing the settings that the student gives to scikit-learn with those of the reference.

The recording holds digests, from which a name or a value can be recognised and not read.
"""

import ast
import hashlib
import inspect
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from labkit.checking.compare import Trials
from labkit.checking.probing.program import Program
from labkit.checking.probing.watch import Watch
from labkit.checking.sentence import Sentence, listed, say


def needed_settings(trials: Trials, program: Program) -> dict[str, str]:
    """The reference's keyword arguments without which a case fails."""
    found = {}
    for call, (called, given) in _library_calls(Watch(program, trials.trial(0))).items():
        for keyword in (keywords := call.keywords):
            call.keywords = [other for other in keywords if other is not keyword]
            without = Trials(trials.exercise, program.build(program.definitions, {}))
            call.keywords = keywords
            if keyword.arg in given and without.first_failure():
                found[_digest(called.__name__, keyword.arg)] = _digest(sorted(given[keyword.arg]))
    return found


def other_settings(watch: Watch) -> Iterator[Sentence]:
    """`watch` is of the first case, as the recording is."""
    needed = watch.trial.exercise.settings
    for call, (called, given) in _library_calls(watch).items():
        absent, different = [], []
        for name in inspect.signature(called).parameters:
            if (wanted := needed.get(_digest(called.__name__, name))) is None:
                continue
            if name not in given:
                absent.append(name)
            elif _digest(sorted(given[name])) != wanted:
                different.append(name)
        if absent:
            yield say("setting-absent", call.lineno, called.__name__, listed(absent))
        if different:
            yield say("setting-differs", call.lineno, called.__name__, listed(different))


def _library_calls(watch: Watch) -> dict[ast.Call, tuple[Any, dict[str, set[str]]]]:
    """Each call of a function or class of scikit-learn, with every value that each argument got."""
    calls: dict[ast.Call, tuple[Any, dict[str, set[str]]]] = {}
    for step in watch.steps:
        call, values = step.node, step.operands
        if not isinstance(call, ast.Call):
            continue
        called = values[call.func]
        module = getattr(called, "__module__", None) or ""
        if inspect.ismethod(called) or not module.startswith("sklearn."):
            continue
        # A call with `*` or `**` is passed over.
        with suppress(KeyError, TypeError, ValueError):
            bound = inspect.signature(called).bind_partial(
                *(values[node] for node in call.args),
                **{str(keyword.arg): values[keyword.value] for keyword in call.keywords},
            )
            given = calls.setdefault(call, (called, defaultdict(set)))[1]
            for name, value in bound.arguments.items():
                given[name].add(_plain(value))
    return calls


def _plain(value: Any) -> str:
    """The same text for 100 and 100.0, and for a list and an array."""
    if isinstance(value, int | float | np.number | np.ndarray | list):
        with suppress(TypeError, ValueError):
            return " ".join(f"{number:.9g}" for number in np.asarray(value, dtype=float).flat)
    return value if isinstance(value, str) else type(value).__name__


def _digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()[:8]
