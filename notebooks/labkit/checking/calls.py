"""The calls that stand in the notebooks."""

import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from labkit.checking.catalogue import Catalogue, find_catalogue
from labkit.checking.display import first_line, show, show_verdict
from labkit.checking.exercise import Case, Exercise, Level
from labkit.checking.levels import level_lines, with_level
from labkit.checking.outside_names import may_keep_state, outside_names
from labkit.checking.probing.cell_history import CellHistory
from labkit.checking.sentence import Sentence, say
from labkit.checking.verdict import CheckFailed, Verdict, assess

_KEY = "__labkit__"


class Checker:
    """One notebook's checks, and what they remember. It lives among that notebook's names."""

    def __init__(self, names: dict[str, Any], home: Path, assignment: str | None = None) -> None:
        self._names, self._home, self._assignment = names, home.resolve(), assignment
        # Exercises whose cases were given in the notebook.
        self._inline: dict[str, Exercise] = {}
        # The functions that last passed, with their helpers, so that `ready` need not try again.
        self._passed: dict[str, list[Any]] = {}
        # In grading: the worst verdict that still earns part marks, until the grader takes it.
        self.shortfall: Verdict | None = None
        self._found: Catalogue | None = None
        names[_KEY] = self

    @staticmethod
    def of(names: dict[str, Any]) -> "Checker":
        return names.get(_KEY) or Checker(names, Path.cwd())

    def exercises(self, near: str) -> Mapping[str, Exercise]:
        """All exercises of the assignment that has the exercise `near`."""
        return {**self._catalogue(near).exercises, **self._inline}

    def exercise(self, name: str) -> Exercise:
        if not isinstance(name, str):
            raise TypeError('Give the name of the exercise in quotes, as in check("name").')
        if name not in (exercises := self.exercises(name)):
            raise ValueError(
                f"No check is recorded for {name!r} under {self._home / 'checks'}. Is the name "
                "spelt as in the text, and is that folder there? Instructors: `logreg handout` "
                "records the `exercise` of each file in it."
            )
        return exercises[name]

    def use_cases(self, name: str, cases: Sequence[Case]) -> None:
        if any(case.expect is None for case in cases):
            raise ValueError(f"Give each case its `expect`, or move the cases to checks/{name}.py.")
        # What was known of the exercise's mistakes need not hold for these cases.
        base = self.exercises(name).get(name, Exercise(name))
        self._inline[name] = Exercise(
            name, cases, (), base.parts, base.tolerance, base.part_tolerances, base.observe
        )

    def verdict(self, name: str, every_case: bool = False) -> Verdict:
        exercise = self.exercise(name)
        spares_cases = _is_grading() and not every_case
        if spares_cases and not any(case.graded for case in exercise.cases):
            # One hidden call cannot show what a function keeps between calls.
            with suppress(KeyError):
                spares_cases = not may_keep_state(self._names[name])
        # In grading, earlier exercises have had their own marks.
        others = {} if _is_grading() else self.exercises(name)
        verdict = assess(exercise, self._names, others, spares_cases)
        return with_level(verdict, exercise)

    def self_check(self, name: str, with_causes: bool = True) -> tuple[Verdict, list[Sentence]]:
        """The verdict for the student's own eyes, and what explains it."""
        # Grading never comes here, so it need not import these.
        from labkit.checking.probing.explain import explain
        from labkit.checking.probing.promise import doubts

        verdict, exercises = self.verdict(name), list(self.exercises(name))
        self._remember(verdict)
        said = explain(verdict, exercises) if with_causes else []
        if verdict.trials and not verdict.trial:
            doubted = doubts(verdict.trials, exercises, self._catalogue(name).files)
            if doubted and verdict.status == "passed":
                verdict = replace(verdict, status="doubtful", headline=say("doubtful"))
            said += doubted
        return verdict, said

    def hidden_verdict(self, name: str, cases: Sequence[Case], levels: Sequence[Level]) -> Verdict:
        base = self.exercises(name).get(name, Exercise(name))
        exercise = replace(base, cases=cases, slips=[], levels=levels or base.levels)
        verdict = with_level(assess(exercise, self._names, {}), exercise)
        if verdict.status == "passed" or not base.cases or any(c.graded for c in base.cases):
            return verdict
        # The self-check's cases were spared, but it is on the first that a slip can be named.
        shown = with_level(assess(replace(base, cases=base.cases[:1]), self._names, {}), base)
        return shown if shown.status != "passed" and shown.share <= verdict.share else verdict

    def is_usable(self, name: str) -> bool:
        known = self._passed.get(name, [])
        if list(map(id, known)) != list(map(id, self._definitions(name))):
            self._remember(self.verdict(name))
        return bool(self._passed[name])

    def require(self, verdict: Verdict) -> float | None:
        """nbgrader gives nothing for a cell that raises, and part marks for one that ends in a number."""
        if verdict.status != "passed":
            if not verdict.share:
                raise CheckFailed(verdict)
            self.shortfall = min(self.shortfall or verdict, verdict, key=lambda v: v.share)
        if not self.shortfall:
            return None
        return self.shortfall.share * self._catalogue(verdict.name).points[verdict.name]

    def _remember(self, verdict: Verdict) -> None:
        usable = verdict.status == "passed" or verdict.share
        self._passed[verdict.name] = self._definitions(verdict.name) if usable else []

    def _catalogue(self, name: str) -> Catalogue:
        # Outside grading, an instructor may have recorded the checks again meanwhile.
        if not (_is_grading() and self._found and name in self._found.exercises):
            self._found = find_catalogue(self._home, self._assignment, name)
        return self._found

    def _definitions(self, name: str) -> list[Any]:
        function = self._names.get(name)
        return [function, *(self._names.get(other) for other in outside_names(function))]


def load(assignment: str, home: str | Path = ".") -> None:
    """Use the checks of this assignment, which lie under `home`."""
    Checker(sys._getframe(1).f_globals, Path(home), assignment)
    CellHistory.follow(get_ipython())


def check(name: str, *cases: Case, every_case: bool = False) -> float | None:
    """Try your function `name` on a few inputs, and say what is wrong, if anything.

    An instructor's `cases` take the place of those under `checks/`. With `every_case`, grading
    also runs those that are not `graded`.
    """
    checker = _checker()
    if cases:
        checker.use_cases(name, cases)
    checker.shortfall = None
    if _is_grading():
        return checker.require(checker.verdict(name, every_case))
    exercise, (verdict, explanation) = checker.exercise(name), checker.self_check(name)
    show_verdict(verdict, explanation, exercise.hints, level_lines(verdict, exercise))
    return None


def check_hidden(
    name: str,
    arguments: Sequence[Any],
    expect: Any = None,
    level: int = 1,
    levels: Sequence[Level] = (),
) -> float | None:
    """Raise unless `name(*arguments)` gives `expect`. The message shows neither.

    In place of the arguments there may be a list of `Case`s. `levels` take the place of the
    exercise's own, for this test.
    """
    checker = _checker()
    exercise = checker.exercises(name).get(name, Exercise(name))
    cases = [case for case in arguments if type(case) is Case]
    if not cases:
        known = list(exercise.cases[0].arguments) if exercise.cases else []
        names = known + [f"argument {n + 1}" for n in range(len(known), len(arguments))]
        if exercise.observe and expect is not None:
            expect = exercise.observe(expect, *arguments)
        cases = [Case("", dict(zip(names, arguments, strict=False)), expect, level=level)]
    is_measured = any(each.holds for each in levels or exercise.levels)
    if not is_measured and any(case.expect is None for case in cases):
        raise ValueError(f"A hidden test of {name} has no `expect`.")
    unnamed = [replace(case, about="an input of the hidden tests") for case in cases]
    if checker.shortfall and checker.shortfall.name != name:
        checker.shortfall = None
    return checker.require(checker.hidden_verdict(name, unnamed, levels))


def hint(name: str, number: int = 1) -> None:
    """Show one hint for the exercise `name`. Ask for number 2 or 3 if the first is not enough."""
    hints = _checker().exercise(name).hints
    if number in range(1, len(hints) + 1):
        show([f"Hint {number} of {len(hints)}: {hints[number - 1]}"])
    else:
        show([f"`{name}` has {len(hints)} hints."])


def ready(*names: str) -> bool:
    """Whether these exercises pass their checks. If not, say which one this cell waits for."""
    checker = _checker()
    for name in names:
        if not checker.is_usable(name):
            show([f"○ This cell waits for `{name}`. Run it again once that check passes."])
            return False
    return True


def progress(*names: str) -> None:
    """Run the checks of these exercises afresh, and list the results."""
    checker = _checker()
    verdicts = [checker.self_check(name, with_causes=False)[0] for name in names]
    passed = sum(verdict.status == "passed" for verdict in verdicts)
    lines = [f"{passed} of {len(names)} exercises pass their checks.", *map(first_line, verdicts)]
    show(lines, "passed" if passed == len(names) else "waiting")


def _is_grading() -> bool:
    return bool(os.environ.get("NBGRADER_EXECUTION"))


def _checker() -> Checker:
    """That of the cell which made the call."""
    return Checker.of(sys._getframe(2).f_globals)
