"""Trying a source notebook's tests before any student meets them."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path

from traitlets.config import Config

from logreg_grader.assignment import Assignment, Exercise, Slot
from logreg_grader.authoring.checks import refresh
from logreg_grader.authoring.student_run import require_checks_to_run
from logreg_grader.bundled_files import SOURCES
from logreg_grader.code_names import functions_in, names_in
from logreg_grader.errors import Refusal
from logreg_grader.judge.job import NoOutcome, Outcome
from logreg_grader.judge.pool import JudgePool
from logreg_grader.repair.read import read_cells
from logreg_grader.repair.rebuild import repair
from logreg_grader.repair.repaired import Repaired
from logreg_grader.repair.schedule import schedule
from logreg_grader.sandbox import confine
from logreg_grader.sandbox.limits import Limits
from logreg_grader.sandbox.visible import Visible, visible_files
from logreg_grader.wording import words

_CONSTANTS = ("None", "0", "1")


def _changed(assignments: Iterable[Assignment]) -> list[Assignment]:
    """Those that differ from the ones that come with logreg, which its own tests validate."""
    return [
        assignment
        for assignment in assignments
        if not (ours := SOURCES / assignment.name / f"{assignment.name}.ipynb").is_file()
        or Assignment(ours, Config()).digest != assignment.digest
    ]


def prepare_handout(assignments: Iterable[Assignment], root: Path, limits: Limits) -> None:
    """Record their checks, and refuse any that would mark unfairly."""
    if untried := _changed(assignments):
        # Only the instructor's own code runs here.
        with closing(JudgePool(trusted=confine.obstacle() is not None)) as pool:
            visible = visible_files([root])
            for assignment in untried:
                refresh(assignment)
                validate(assignment, pool, limits, visible)
                require_tests_can_fail(assignment, pool, limits, visible)
                require_checks_to_run(assignment)


def validate(assignment: Assignment, pool: JudgePool, limits: Limits, visible: Visible) -> None:
    """Refuse a source whose own solutions do not earn every point."""
    if causes := failing_references([assignment], pool, limits, visible):
        raise Refusal(causes[assignment.name])


def failing_references(
    assignments: Iterable[Assignment], pool: JudgePool, limits: Limits, visible: Visible
) -> dict[str, str]:
    """The cause, for each of these sources whose own solutions do not earn every point."""
    notebooks = {assignment: _notebook(assignment, {}) for assignment in assignments}
    jobs = [(a, schedule(notebook, a, limits, visible)) for a, notebook in notebooks.items()]
    causes = {a.name: _fault(a, notebooks[a], outcome) for a, outcome in pool.judge_all(jobs)}
    return {name: cause for name, cause in causes.items() if cause}


def _fault(assignment: Assignment, notebook: Repaired, outcome: Outcome | NoOutcome) -> str:
    if isinstance(outcome, NoOutcome):
        return _cannot_run(assignment, outcome)
    for place, mark in outcome.marks.items():
        if mark.status != "passed":
            test = assignment.slots[notebook.cells[place].slot or 0].grade_id
            why = words(*outcome.causes.get(place, mark.hint), *outcome.concerns)
            return f"In {assignment.name}, the reference solution fails {test}: {why}"
    if outcome.concerns:
        return f"In {assignment.name}, with the reference solution: {words(*outcome.concerns)}"
    return ""


def _cannot_run(assignment: Assignment, outcome: NoOutcome) -> str:
    return f"The source {assignment.name} cannot be run: {words(outcome.reason)}"


def require_tests_can_fail(
    assignment: Assignment, pool: JudgePool, limits: Limits, visible: Visible
) -> None:
    coded = [e for e in assignment.exercises if e.tests]
    tries = {
        "a blank answer": {e.slot: _blank(assignment.slots[e.slot]) for e in coded},
        **{
            f"an answer that is always {constant}": {
                e.slot: _constant(assignment.slots[e.slot], e, constant) for e in coded
            }
            for constant in _CONSTANTS
        },
    }
    for what, answers in tries.items():
        notebook = _notebook(assignment, answers)
        outcome = pool.judge(schedule(notebook, assignment, limits, visible))
        if isinstance(outcome, NoOutcome):
            raise Refusal(_cannot_run(assignment, outcome))
        for place, mark in outcome.marks.items():
            if mark.points > 0:
                slot = assignment.slots[notebook.cells[place].slot or 0]
                raise Refusal(
                    f"In {assignment.name}, {what} earns {mark.points:g} of the {slot.points:g} "
                    f"points of {slot.grade_id}. Add a case to that cell which such an answer fails."
                )


def _blank(slot: Slot) -> str:
    """The cell as students get it, without the line that stops it."""
    return re.sub(r"raise NotImplementedError(\(\))?", "pass", slot.released)


def _constant(slot: Slot, exercise: Exercise, constant: str) -> str:
    """A variable, or a function of no arguments, may rightly be a constant, so it is set to None."""
    functions = functions_in(slot.source)
    lines = [names_in(slot.source).imports]
    lines += [f"{name} = None" for name in sorted(exercise.defines - functions)]
    for name in sorted(functions):
        result = "None" if re.search(rf"def +{name} *\(\s*\)", slot.source) else constant
        lines.append(f"def {name}(*arguments, **named):\n    return {result}")
    return "\n".join(lines)


def _notebook(assignment: Assignment, answers: Mapping[int, str]) -> Repaired:
    """The solved notebook as a student would hand it in, with `answers` for those solutions."""
    cells = [
        {**cell, "source": answers.get(place, slot.source)} if slot.role == "answer" else cell
        for place, (slot, cell) in enumerate(
            zip(assignment.slots, assignment.released.cells, strict=True)
        )
    ]
    return repair(read_cells(json.dumps({"cells": cells}).encode()), assignment)
