"""Keeping the gradebook's list of cells and points in step with a source notebook.

nbgrader's SaveCells would refuse to add an exercise once there are submissions.
"""

import json
from itertools import chain
from typing import Any

from nbgrader import api, utils
from sqlalchemy import Connection, delete, select
from sqlalchemy.orm import Session

from logreg_grader.assignment import Assignment
from logreg_grader.errors import Unusable
from logreg_grader.store import database
from logreg_grader.store.nbgrader_internals import COMMENTS, GRADES, NOTEBOOKS


def register(db: Connection, assignment: Assignment, course_id: str) -> None:
    with Session(db) as session:
        notebook = _notebook(session, assignment.name, course_id)
        notebook.kernelspec = json.dumps(assignment.kept.metadata.get("kernelspec", {}))
        cells = [notebook.grade_cells, notebook.solution_cells, notebook.task_cells]
        present = {(type(c), c.name): c for c in chain(*cells, notebook.source_cells)}
        wanted = _wanted(assignment)
        for kind, name in present.keys() - wanted.keys():
            if _has_manual_marks(session, present[kind, name]):
                raise Unusable(
                    f"The cell {name} is no longer in {assignment.name}, but it has manual marks "
                    "or comments. Put the cell back, or clear them in the formgrader."
                )
        for (kind, name), values in wanted.items():
            row = present.pop((kind, name), None) or kind(name=name, notebook=notebook)
            for column, value in values.items():
                setattr(row, column, value)
            session.add(row)
        for cell in present.values():
            for table in (GRADES, COMMENTS):
                session.execute(delete(table).filter_by(cell_id=cell.id))
            session.delete(cell)
        session.flush()
    database.put(db, "source", {"points": assignment.max_points}, assignment.name)


def maximums(db: Connection, notebook: str) -> dict[str, float]:
    """Of each graded cell, as the gradebook has them."""
    return {
        name: points
        for kind in (api.GradeCell, api.TaskCell)
        for name, points in db.execute(
            select(kind.name, kind.max_score)
            .join(NOTEBOOKS, NOTEBOOKS.c.id == kind.notebook_id)
            .where(NOTEBOOKS.c.name == notebook)
        )
    }


def _notebook(session: Session, name: str, course_id: str) -> Any:
    if session.get(api.Course, course_id) is None:
        session.add(api.Course(id=course_id))
    found = session.scalar(select(api.Assignment).filter_by(name=name))
    assignment = found or api.Assignment(name, course_id=course_id)
    session.add(assignment)
    notebook = next((n for n in assignment.notebooks if n.name == name), None)
    if notebook is None:
        session.add(notebook := api.Notebook(name=name, assignment=assignment))
    return notebook


def _wanted(assignment: Assignment) -> dict[tuple[Any, str], dict[str, Any]]:
    wanted: dict[tuple[Any, str], dict[str, Any]] = {}
    for cell in assignment.kept.cells:
        marks = cell.metadata.get("nbgrader", {})
        kinds = {
            api.GradeCell: utils.is_grade(cell),
            api.TaskCell: utils.is_task(cell),
            api.SolutionCell: utils.is_solution(cell),
        }
        for kind in filter(kinds.get, kinds):
            scored = {"max_score": float(marks.get("points", 0)), "cell_type": cell.cell_type}
            wanted[kind, marks["grade_id"]] = {} if kind is api.SolutionCell else scored
        if any(kinds.values()) or utils.is_locked(cell):
            wanted[api.SourceCell, marks["grade_id"]] = {
                "cell_type": cell.cell_type,
                "locked": utils.is_locked(cell),
                "source": cell.source,
                "checksum": marks.get("checksum"),
            }
    return wanted


def _has_manual_marks(session: Session, cell: Any) -> bool:
    grades = session.execute(select(GRADES).filter_by(cell_id=cell.id))
    comments = session.scalars(select(COMMENTS.c.manual_comment).filter_by(cell_id=cell.id))
    return any(g.manual_score is not None or g.extra_credit for g in grades) or any(comments)
