"""Trying an instructor's changed source notebook on its own solutions, before any student meets it."""

from collections.abc import Iterable

from logreg_grader.assignment import Assignment
from logreg_grader.bundled_files import SOURCES
from logreg_grader.errors import Refusal
from logreg_grader.judge.job import NoOutcome
from logreg_grader.judge.pool import JudgePool
from logreg_grader.repair.read import read_cells
from logreg_grader.repair.rebuild import repair
from logreg_grader.repair.schedule import schedule
from logreg_grader.sandbox.limits import Limits
from logreg_grader.sandbox.visible import Visible
from logreg_grader.wording import words


def changed(assignments: Iterable[Assignment]) -> list[Assignment]:
    """Those that differ from the project's own, which its tests cover."""
    ours = {path.read_bytes() for path in SOURCES.glob("*/*.ipynb")}
    return [assignment for assignment in assignments if assignment.content not in ours]


def validate(assignment: Assignment, pool: JudgePool, limits: Limits, visible: Visible) -> None:
    solved = repair(read_cells(assignment.content), assignment)
    outcome = pool.judge(schedule(solved, assignment, limits, visible))
    if isinstance(outcome, NoOutcome):
        raise Refusal(
            f"The source notebook {assignment.name} cannot be run: {words(outcome.reason)}"
        )
    for place, mark in outcome.marks.items():
        if mark.status != "passed":
            slot = assignment.slots[solved.cells[place].slot or 0]
            raise Refusal(
                f"In {assignment.name}, the reference solution fails {slot.grade_id}: {words(*mark.hint)} "
                "Run the source notebook to see why. If you changed what an exercise asks for, give "
                'its self-check your own cases: check("name", Case("about", {"x": 3}, expect=6)).'
            )
