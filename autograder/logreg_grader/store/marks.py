"""Where each student stands, read from the gradebook one student at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, select

from logreg_grader.assignment import Assignment
from logreg_grader.course import Course
from logreg_grader.model import Student
from logreg_grader.store import database
from logreg_grader.store.gradebook import (
    CELLS,
    COMMENTS,
    GRADES,
    NOTEBOOKS,
    SUBMISSIONS,
    SUBMITTED,
    stored_result,
)
from logreg_grader.store.result import Answer, Result


@dataclass(frozen=True)
class ExerciseMark:
    """One exercise. Its points are None until it has been marked."""

    name: str
    points: float | None
    max_points: float
    answer: Answer
    comment: str
    is_code: bool
    # Its points were lowered after a person marked it.
    overshoots: bool


@dataclass(frozen=True)
class NotebookMarks:
    """One student's copy of one notebook."""

    name: str
    lines: list[ExerciseMark]
    result: Result
    penalty: float

    @property
    def not_graded(self) -> bool:
        return not self.result.graded and any(line.points is None for line in self.lines)

    @property
    def points(self) -> float:
        return max(0, sum(line.points or 0 for line in self.lines) - self.penalty)

    @property
    def max_points(self) -> float:
        return sum(line.max_points for line in self.lines)

    @property
    def awaiting(self) -> float:
        """Points that a person has still to decide."""
        return 0 if self.not_graded else sum(x.max_points for x in self.lines if x.points is None)

    @property
    def concerns(self) -> list[str]:
        """What a person should look at, as opposed to routine repairs."""
        result, found = self.result, []
        if self.not_graded:
            found.append(f"Not graded. {result.problem}")
        elif result.problem and result.graded:
            found.append(f"These marks are for another file. {result.problem}")
        if result.graded and not result.answered:
            found.append("Nothing is answered.")
        found += filter(
            None, [*result.delivery.concerns, *result.concerns, result.delivery.ignored]
        )
        found += [
            f"The manual mark for {x.name} is above its maximum. Mark it again."
            for x in self.lines
            if x.overshoots
        ]
        found += [f"{x.name} ran out of time." for x in self.lines if x.answer.status == "timeout"]
        for exercise, _, marks in result.set_aside:
            given = sum((score or 0) + (extra or 0) for score, extra in marks.values())
            found.append(
                f"The answer to {exercise} changed, so its manual mark of {given:g} was set aside."
            )
        if self.penalty:
            found.append(f"Late: {self.penalty:g} points were taken off.")
        elif result.delivery.late:
            found.append("Flagged as late.")
        return found

    @property
    def repairs(self) -> list[str]:
        return self.result.delivery.notes + self.result.notes


@dataclass(frozen=True)
class StudentMarks:
    student: Student
    papers: dict[str, NotebookMarks] = field(default_factory=dict)

    @property
    def points(self) -> float:
        return sum(paper.points for paper in self.papers.values() if not paper.not_graded)

    @property
    def awaiting(self) -> float:
        return sum(paper.awaiting for paper in self.papers.values())

    @property
    def not_graded(self) -> bool:
        return any(paper.not_graded for paper in self.papers.values())


def class_marks(course: Course) -> Iterator[StudentMarks]:
    with course.database.connect() as db:
        comments = {
            (row.student_id, row.notebook, row.cell): row.manual_comment
            for row in db.execute(_by_student(COMMENTS).where(COMMENTS.c.manual_comment != ""))
        }
        for student_id, rows in groupby(
            db.execute(_by_student(GRADES)), lambda row: row.student_id
        ):
            grades = {(row.notebook, row.cell): row for row in rows}
            known = database.get(db, "student", student_id)
            standing = StudentMarks(Student(**known) if known else Student(student_id, student_id))
            for assignment in course.assignments:
                own = {cell: row for (name, cell), row in grades.items() if name == assignment.name}
                if own:
                    standing.papers[assignment.name] = _paper(
                        db, student_id, assignment, own, comments
                    )
            if standing.papers:
                yield standing


def _by_student(table: Any) -> Any:
    return (
        select(
            table,
            SUBMISSIONS.c.student_id,
            SUBMITTED.c.late_submission_penalty,
            NOTEBOOKS.c.name.label("notebook"),
            CELLS.c.name.label("cell"),
        )
        .select_from(table.join(SUBMITTED).join(SUBMISSIONS).join(CELLS))
        .join(NOTEBOOKS, NOTEBOOKS.c.id == SUBMITTED.c.notebook_id)
        .order_by(SUBMISSIONS.c.student_id)
    )


def _paper(
    db: Connection,
    student_id: str,
    assignment: Assignment,
    grades: dict[str, Any],
    comments: dict[tuple[str, str, str], str],
) -> NotebookMarks:
    result = stored_result(db, student_id, assignment) or Result(
        problem="Autograding did not finish."
    )
    lines = []
    for exercise in assignment.exercises:
        if slots := assignment.graded_slots(exercise):
            scores = [_score(grades.get(slot.grade_id), result.graded) for slot in slots]
            overshoots = any(
                (grades[slot.grade_id].manual_score or 0) > slot.points
                for slot in slots
                if slot.grade_id in grades
            )
            lines.append(
                ExerciseMark(
                    exercise.name,
                    None if None in scores or overshoots else sum(score or 0 for score in scores),
                    sum(slot.points for slot in slots),
                    result.answers.get(
                        exercise.name, Answer("", "error", f"Not graded. {result.problem}")
                    ),
                    comments.get((student_id, assignment.name, exercise.name), ""),
                    assignment.slots[exercise.slot].is_code,
                    overshoots,
                )
            )
    penalty = next(iter(grades.values())).late_submission_penalty or 0
    return NotebookMarks(assignment.name, lines, result, penalty)


def _score(grade: Any, autograded: bool) -> float | None:
    if grade is None:
        return None
    score = grade.auto_score if grade.manual_score is None and autograded else grade.manual_score
    return None if score is None else float(score + (grade.extra_credit or 0))
