"""The rubric items behind manual marks, and what the instructor has chosen for each question."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, select

from logreg_grader.assignment import Assignment
from logreg_grader.rubric import Item
from logreg_grader.store import database
from logreg_grader.store.nbgrader_internals import CELLS, GRADES, NOTEBOOKS, SUBMISSIONS, SUBMITTED


@dataclass(frozen=True)
class Ticks:
    """How a marker judged one answer. A deduction is missed when it was applied."""

    earned: tuple[Item, ...]
    missed: tuple[Item, ...]


def class_ticks(db: Connection, assignment: Assignment) -> dict[tuple[str, str], Ticks]:
    """By student and exercise, for the marks that their ticks still explain."""
    rows = db.execute(
        select(SUBMISSIONS.c.student_id, CELLS.c.name, GRADES.c.manual_score)
        .select_from(GRADES.join(SUBMITTED).join(SUBMISSIONS).join(CELLS))
        .join(NOTEBOOKS, NOTEBOOKS.c.id == SUBMITTED.c.notebook_id)
        .where(NOTEBOOKS.c.name == assignment.name, GRADES.c.manual_score.is_not(None))
    )
    marks = {(student, cell): points for student, cell, points in rows}
    return {
        (student, exercise): Ticks(
            tuple(Item(text, points) for text, points, on in body["items"] if on != (points < 0)),
            tuple(Item(text, points) for text, points, on in body["items"] if on == (points < 0)),
        )
        for student, name, record in database.every(db, "ticks")
        if name == assignment.name
        for exercise, body in record.items()
        if marks.get((student, exercise)) == body["points"]
    }


def missed_counts(ticks: Mapping[tuple[str, str], Ticks]) -> dict[str, Counter[str]]:
    """By exercise, how many students missed each item."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for (_, exercise), judged in ticks.items():
        counts[exercise].update(item.text for item in judged.missed)
    return dict(counts)


def sent_exercises(db: Connection, assignment: Assignment) -> set[str]:
    """Items give the answer away, so students see them only where the instructor has said so."""
    return set(database.get(db, "sent items", assignment=assignment.name) or [])


def near_identical(db: Connection, assignment: Assignment) -> dict[str, list[list[str]]]:
    """By exercise, the sets of students whose long answers `logreg mark` found nearly the same."""
    return dict(database.get(db, "near identical", assignment=assignment.name) or {})
