"""The calls that stand in the notebooks."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from labkit.checking.display import first_line, show, show_verdict
from labkit.checking.exercise import Case, Exercise
from labkit.checking.outside_names import outside_names
from labkit.checking.verdict import CheckFailed, Verdict, assess
from labkit.exercises import catalogue

# The functions that last passed, with their helpers, so that `ready` need not try them again.
_passed: dict[str, list[Any]] = {}


def check(name: str, *cases: Case) -> None:
    """Try your function `name` on a few inputs, and say what is wrong, if anything.

    An instructor's own `cases` take the place of the built-in ones.
    """
    if cases:
        # What was known of the old exercise's mistakes need not hold for the new one.
        base = catalogue().get(name, Exercise(name))
        catalogue()[name] = Exercise(
            name, cases, (), base.parts, base.tolerance, base.part_tolerances, base.observe
        )
    exercise = _exercise(name)
    if os.environ.get("NBGRADER_EXECUTION"):
        _require(assess(exercise, _notebook(), catalogue()))
    else:
        show_verdict(_self_check(name, _notebook()), exercise.hints)


def check_hidden(name: str, arguments: Sequence[Any], expect: Any) -> None:
    """Raise unless `name(*arguments)` gives `expect`. The message shows neither."""
    exercise = catalogue().get(name, Exercise(name))
    known = list(exercise.cases[0].arguments) if exercise.cases else []
    names = known + [f"argument {n + 1}" for n in range(len(known), len(arguments))]
    if exercise.observe:
        expect = exercise.observe(expect, *arguments)
    case = Case("an input of the hidden tests", dict(zip(names, arguments, strict=False)), expect)
    _require(assess(replace(exercise, cases=[case], slips=(), variations={}), _notebook(), {}))


def hint(name: str, number: int = 1) -> None:
    """Show one hint for the exercise `name`. Ask for number 2 or 3 if the first is not enough."""
    hints = _exercise(name).hints
    if number in range(1, len(hints) + 1):
        show([f"Hint {number} of {len(hints)}: {hints[number - 1]}"])
    else:
        show([f"`{name}` has {len(hints)} hints."])


def ready(*names: str) -> bool:
    """Whether these exercises pass their checks. If not, say which one this cell waits for."""
    notebook = _notebook()
    for name in names:
        known, current = _passed.get(name, []), _definitions(name, notebook)
        unchanged = list(map(id, known)) == list(map(id, current))
        if not unchanged and _self_check(name, notebook).status != "passed":
            show([f"○ This cell waits for `{name}`. Run it again once that check passes."])
            return False
    return True


def progress(*names: str) -> None:
    """Run the checks of these exercises afresh, and list the results."""
    notebook = _notebook()
    verdicts = [_self_check(name, notebook) for name in names]
    passed = sum(verdict.status == "passed" for verdict in verdicts)
    lines = [f"{passed} of {len(names)} exercises pass their checks.", *map(first_line, verdicts)]
    show(lines, "passed" if passed == len(names) else "waiting")


def _notebook() -> Mapping[str, Any]:
    """The names of the cell that made the call."""
    return sys._getframe(2).f_globals


def _exercise(name: str) -> Exercise:
    if name not in catalogue():
        raise ValueError(f"No exercise is called {name!r}. Give its name in quotes, as text.")
    return catalogue()[name]


def _definitions(name: str, notebook: Mapping[str, Any]) -> list[Any]:
    function = notebook.get(name)
    return [function, *(notebook.get(other) for other in outside_names(function))]


def _self_check(name: str, notebook: Mapping[str, Any]) -> Verdict:
    verdict = assess(_exercise(name), notebook, catalogue())
    _passed[name] = _definitions(name, notebook) if verdict.status == "passed" else []
    return verdict


def _require(verdict: Verdict) -> None:
    if verdict.status != "passed":
        raise CheckFailed(verdict)
