"""One student's notebook as the gradebook holds it: nbgrader's rows, with our result beside them."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from nbgrader import api
from sqlalchemy import Connection, String, and_, bindparam, cast, delete, insert, select

from logreg_grader.model import Message
from logreg_grader.store import database
from logreg_grader.store.database import RECORDS
from logreg_grader.store.nbgrader_internals import (
    ASSIGNMENTS,
    CELLS,
    COMMENTS,
    GRADES,
    NOTEBOOKS,
    SUBMISSIONS,
    SUBMITTED,
)
from logreg_grader.store.result import Conditions, Result


@dataclass
class Submission:
    student_id: str
    notebook: str
    # nbgrader's id for it.
    row: str
    result: Result
    # nbgrader's rows, by the name of their cell.
    grades: dict[str, Any]
    comments: dict[str, Any]
    penalty: float

    def rows(self, exercise: str) -> dict[str, Any]:
        cells = self.result.answers[exercise].terms.cells
        return {cell: self.grades[cell] for cell in cells if cell in self.grades}

    def reviews(self) -> dict[str, float]:
        """Those still open. Saving a mark in the formgrader clears its flag, even at the same value."""
        return {
            cell: score
            for cell, score in self.result.decisions.reviews.items()
            if (row := self.grades.get(cell)) and row.needs_manual_grade
            if row.manual_score == score
        }

    def in_review(self, exercise: str) -> bool:
        cells, reviews = self.result.answers[exercise].terms.cells, self.reviews()
        return any(
            cell in reviews or (row.manual_score or 0) > cells[cell]
            for cell, row in self.rows(exercise).items()
        )

    def given(self, exercise: str) -> float | None:
        """The exercise's score, whether or not it is in review."""
        rows = self.rows(exercise).values()
        scores = [self._auto(r) if r.manual_score is None else r.manual_score for r in rows]
        if None in scores or len(rows) < len(self.result.answers[exercise].terms.cells):
            return None
        return float(sum(scores) + sum(row.extra_credit or 0 for row in rows))

    def auto(self, exercise: str) -> float | None:
        scores = list(map(self._auto, self.rows(exercise).values()))
        return None if None in scores else sum(scores)

    def marked_by_hand(self, exercise: str) -> bool:
        return any(
            r.manual_score is not None or r.extra_credit for r in self.rows(exercise).values()
        )

    def comment(self, exercise: str) -> str:
        row = self.comments.get(exercise)
        return (row.manual_comment or "") if row else ""

    def points(self) -> dict[str, float | None]:
        """Of each exercise that carries any. None means that it has no mark yet."""
        return {
            name: None if self.in_review(name) else self.given(name)
            for name, answer in self.result.answers.items()
            if answer.terms.cells
        }

    def _auto(self, row: Any) -> Any:
        return None if self.result.problem else row.auto_score


def submissions(
    db: Connection,
    student_id: str | None = None,
    notebook: str | None = None,
    cell: str | None = None,
) -> Iterator[Submission]:
    """In order of student. It is all fetched at once, since an open cursor would block markers."""
    heads, *tables = _queries(student_id is not None, notebook is not None, cell is not None)
    which = {"student": student_id, "notebook": notebook, "cell": cell}
    grades, comments = (_by_cell(db.execute(query, which).all()) for query in tables)
    for student, name, row, penalty, stored in db.execute(heads, which).all():
        try:
            result = Result.from_json(json.loads(stored)) if stored else _unfinished()
        except (KeyError, TypeError, ValueError):
            raise database.damaged(db.engine) from None
        yield Submission(student, name, row, result, grades[row], comments[row], penalty or 0)


def submission(db: Connection, student_id: str, notebook: str) -> Submission | None:
    return next(submissions(db, student_id, notebook), None)


def conditions(db: Connection) -> dict[tuple[str, str], Conditions]:
    """What each notebook in the gradebook was last graded under, by student and notebook."""
    heads = _queries(one_student=False, one_notebook=False, one_cell=False)[0]
    query = heads.with_only_columns(*heads.selected_columns[:2], RECORDS.c.body["conditions"])
    return {(student, name): Conditions(**met or {}) for student, name, met in db.execute(query)}


def remove_submission(db: Connection, stored: Submission) -> None:
    parent = db.scalar(select(SUBMITTED.c.assignment_id).filter_by(id=stored.row))
    for table in (GRADES, COMMENTS):
        db.execute(delete(table).filter_by(notebook_id=stored.row))
    db.execute(delete(SUBMITTED).filter_by(id=stored.row))
    db.execute(delete(SUBMISSIONS).filter_by(id=parent))
    db.execute(delete(RECORDS).filter_by(subject=stored.student_id, assignment=stored.notebook))


def add_submission(db: Connection, student_id: str, notebook: str) -> str:
    """nbgrader's rows for a student's notebook, if they are missing. Gives the submission's id."""
    assignment_id, notebook_id = db.execute(_NOTEBOOK, {"name": notebook}).one()
    found, _ = _find_or_add(db, SUBMISSIONS, assignment_id=assignment_id, student_id=student_id)
    _, added = _find_or_add(db, SUBMITTED, notebook_id=notebook_id, assignment_id=found)
    if added:
        # Left over if nbgrader removed the student, and their marks with them.
        database.put(db, "result", None, student_id, notebook)
    return found


def add_cells(db: Connection, stored: Submission) -> None:
    """An empty grade and comment for each cell that lacks one."""
    cells = db.execute(_CELLS, {"name": stored.notebook}).all()
    for table, present, other_kind in [
        (GRADES, stored.grades, "SolutionCell"),
        (COMMENTS, stored.comments, "GradeCell"),
    ]:
        missing = [c.id for c in cells if c.type != other_kind and c.name not in present]
        if missing:
            db.execute(insert(table), [{"cell_id": c, "notebook_id": stored.row} for c in missing])


_NOTEBOOK = (
    select(NOTEBOOKS.c.assignment_id, NOTEBOOKS.c.id)
    .join(ASSIGNMENTS)
    .where(NOTEBOOKS.c.name == bindparam("name"), ASSIGNMENTS.c.name == NOTEBOOKS.c.name)
)
_CELLS = _NOTEBOOK.join(CELLS).with_only_columns(CELLS)


def _unfinished() -> Result:
    return Result(problem=Message("term.unfinished"))


def _find_or_add(db: Connection, table: Any, **key: str) -> tuple[str, bool]:
    if found := db.scalar(select(table.c.id).filter_by(**key)):
        return found, False
    db.execute(insert(table), {**key, "id": (found := api.new_uuid())})
    return found, True


def _by_cell(rows: Any) -> defaultdict[str, dict[str, Any]]:
    found: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for row in rows:
        found[row.notebook_id][row.cell] = row
    return found


@cache
def _queries(one_student: bool, one_notebook: bool, one_cell: bool) -> list[Any]:
    """Built once, since building takes longer than running."""
    student, name = SUBMISSIONS.c.student_id, ASSIGNMENTS.c.name
    ours = (
        SUBMISSIONS.join(ASSIGNMENTS)
        .join(SUBMITTED)
        .join(NOTEBOOKS, and_(NOTEBOOKS.c.id == SUBMITTED.c.notebook_id, NOTEBOOKS.c.name == name))
    )
    result = and_(
        RECORDS.c.kind == "result", RECORDS.c.subject == student, RECORDS.c.assignment == name
    )
    columns = student, name, SUBMITTED.c.id, SUBMITTED.c.late_submission_penalty
    queries = [
        select(*columns, cast(RECORDS.c.body, String))
        .select_from(ours.outerjoin(RECORDS, result))
        .order_by(student, name)
    ]
    for table in (GRADES, COMMENTS):
        rows = ours.join(table).join(CELLS, CELLS.c.id == table.c.cell_id)
        queries.append(select(table, CELLS.c.name.label("cell")).select_from(rows))
    if one_cell:
        queries[1:] = [query.where(CELLS.c.name == bindparam("cell")) for query in queries[1:]]
    if one_student:
        queries = [query.where(student == bindparam("student")) for query in queries]
    if one_notebook:
        queries = [query.where(name == bindparam("notebook")) for query in queries]
    return queries
