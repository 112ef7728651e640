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
    outcome, tests = _judged(assignment, {}, pool, limits, visible)
    for place, mark in outcome.marks.items():
        if mark.status != "passed":
            why = words(*outcome.causes.get(place, mark.hint), *outcome.concerns)
            raise Refusal(
                f"In {assignment.name}, the reference solution fails {tests[place].grade_id}: {why}"
            )
    if outcome.concerns:
        raise Refusal(
            f"In {assignment.name}, with the reference solution: {words(*outcome.concerns)}"
        )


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
        outcome, tests = _judged(assignment, answers, pool, limits, visible)
        for place, mark in outcome.marks.items():
            if mark.points > 0:
                slot = tests[place]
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


def _judged(
    assignment: Assignment,
    answers: Mapping[int, str],
    pool: JudgePool,
    limits: Limits,
    visible: Visible,
) -> tuple[Outcome, dict[int, Slot]]:
    """The solved notebook's outcome, with `answers` for those solutions, and its tests by place."""
    cells = [
        {**cell, "source": answers.get(place, slot.source)} if slot.role == "answer" else cell
        for place, (slot, cell) in enumerate(
            zip(assignment.slots, assignment.released.cells, strict=True)
        )
    ]
    notebook = repair(read_cells(json.dumps({"cells": cells}).encode()), assignment)
    outcome = pool.judge(schedule(notebook, assignment, limits, visible))
    if isinstance(outcome, NoOutcome):
        raise Refusal(f"The source {assignment.name} cannot be run: {words(outcome.reason)}")
    return outcome, {p: assignment.slots[notebook.cells[p].slot or 0] for p in outcome.marks}
