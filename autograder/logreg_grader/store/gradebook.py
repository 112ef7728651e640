"""Writing one student's notebook into the gradebook, in one transaction."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import Boolean, Connection, Engine, and_, bindparam, insert, select, update

from logreg_grader.assignment import Assignment
from logreg_grader.model import Student
from logreg_grader.store import database
from logreg_grader.store.result import Result

CELLS, COMMENTS, GRADES = api.BaseCell.__table__, api.Comment.__table__, api.Grade.__table__
ASSIGNMENTS, NOTEBOOKS = api.Assignment.__table__, api.Notebook.__table__
SUBMISSIONS, SUBMITTED = api.SubmittedAssignment.__table__, api.SubmittedNotebook.__table__


def stored_result(db: Connection, student_id: str, assignment: Assignment) -> Result | None:
    stored = database.get(db, "result", student_id, assignment.name)
    return Result.from_json(stored) if stored else None


class Gradebook:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        with engine.connect() as db:
            students = [Student(**body) for _, _, body in database.every(db, "student")]
        self._by_platform = {(s.platform, s.platform_id): s for s in students if s.platform}

    def known_as(self, student: Student) -> Student:
        """A student keeps their id when their name changes between downloads."""
        return self._by_platform.get((student.platform, student.platform_id), student)

    def result(self, student_id: str, assignment: Assignment) -> Result:
        with self.engine.connect() as db:
            return stored_result(db, student_id, assignment) or Result()

    def save(
        self,
        student: Student,
        assignment: Assignment,
        result: Result,
        scores: Mapping[str, float | None] | None = None,
        timestamp: datetime | None = None,
    ) -> None:
        """`scores` go by grade id, with None for a cell that needs a person. Without them marks stay."""
        with self.engine.begin() as db:
            if database.get(db, "student", student.id) is None:
                known = {"id": student.id}
                _find_or_add(
                    db, api.Student.__table__, known, lms_user_id=student.platform_id or None
                )
                database.put(db, "student", asdict(student), student.id)
            assignment_id, notebook_id = db.execute(
                select(NOTEBOOKS.c.assignment_id, NOTEBOOKS.c.id)
                .join(ASSIGNMENTS)
                .where(NOTEBOOKS.c.name == assignment.name, ASSIGNMENTS.c.name == assignment.name)
            ).one()
            submission = _find_or_add(
                db, SUBMISSIONS, {"assignment_id": assignment_id, "student_id": student.id}
            )
            if timestamp:
                db.execute(update(SUBMISSIONS).filter_by(id=submission).values(timestamp=timestamp))
            if scores is not None:
                submitted = _find_or_add(
                    db, SUBMITTED, {"notebook_id": notebook_id, "assignment_id": submission}
                )
                cells = db.execute(select(CELLS).filter_by(notebook_id=notebook_id)).all()
                _rows(db, COMMENTS, [c for c in cells if c.type != "GradeCell"], submitted)
                grades = _rows(
                    db, GRADES, [c for c in cells if c.type != "SolutionCell"], submitted
                )
                if before := stored_result(db, student.id, assignment):
                    _carry_manual_marks(db, assignment, grades, before, result)
                _write_grades(db, grades, scores)
            database.put(db, "result", asdict(result), student.id, assignment.name)


def _find_or_add(db: Connection, table: Any, key: dict[str, str], **values: Any) -> str:
    found = db.scalar(select(table.c.id).filter_by(**key))
    if found is None:
        found = key.get("id") or api.new_uuid()
        db.execute(insert(table), {**key, **values, "id": found})
    return str(found)


def _rows(db: Connection, table: Any, cells: Sequence[Any], submitted: str) -> dict[str, Any]:
    """Each cell's row in the table of grades or of comments, added if it is missing."""
    names = {cell.id: cell.name for cell in cells}
    query = select(table).where(table.c.cell_id.in_(names), table.c.notebook_id == submitted)
    rows = db.execute(query).all()
    if missing := names.keys() - {row.cell_id for row in rows}:
        db.execute(insert(table), [{"cell_id": cell, "notebook_id": submitted} for cell in missing])
        rows = db.execute(query).all()
    return {names[row.cell_id]: row for row in rows}


def _carry_manual_marks(
    db: Connection, assignment: Assignment, grades: dict[str, Any], before: Result, now: Result
) -> None:
    """A manual mark belongs to the answer that it was given to, and comes back if that answer does."""
    now.set_aside = list(before.set_aside)
    for exercise in assignment.exercises:
        old, new = (
            r.answers[exercise.name].text if exercise.name in r.answers else ""
            for r in (before, now)
        )
        if old.split() == new.split():
            continue
        cells = [slot.grade_id for slot in assignment.graded_slots(exercise)]
        given = {c: [grades[c].manual_score, grades[c].extra_credit] for c in cells}
        returning = next((m for m in now.set_aside if m[:2] == [exercise.name, new]), None)
        if returning:
            now.set_aside.remove(returning)
        if any(marks != [None, None] for marks in given.values()):
            now.set_aside.append([exercise.name, old, given])
        for cell in cells:
            marks = returning[2].get(cell) if returning else None
            score, extra = marks or (None, None)
            row = update(GRADES).filter_by(id=grades[cell].id)
            db.execute(row.values(manual_score=score, extra_credit=extra))


def _write_grades(
    db: Connection, grades: dict[str, Any], scores: Mapping[str, float | None]
) -> None:
    """Manual marks are not written back, since the formgrader may be saving one just now."""
    rows = [
        {"row": grade.id, "auto_score": scores.get(name), "unscored": scores.get(name) is None}
        for name, grade in grades.items()
    ]
    unmarked = and_(bindparam("unscored", type_=Boolean), GRADES.c.manual_score.is_(None))
    if rows:
        statement = update(GRADES).where(GRADES.c.id == bindparam("row"))
        db.execute(statement.values(needs_manual_grade=unmarked), rows)
