"""No mark is given under a source until its own solutions have passed with this engine."""

import platform
from functools import cache
from importlib.metadata import version

from logreg_grader import bundled_files
from logreg_grader.assignment import Assignment
from logreg_grader.authoring.checks import refresh
from logreg_grader.authoring.validate import validate
from logreg_grader.course import Course
from logreg_grader.errors import Refusal, Unusable
from logreg_grader.files import digest
from logreg_grader.judge.pool import JudgePool
from logreg_grader.sandbox.limits import Limits
from logreg_grader.sandbox.visible import Visible
from logreg_grader.store import database, history
from logreg_grader.store.register import maximums, register

_LIBRARIES = ("ipython", "nbgrader", "numpy", "pandas", "scikit-learn", "scipy")


@cache
def engine_digest() -> str:
    """Changes with any upgrade that could change a mark."""
    grader = sorted(bundled_files.PACKAGE.rglob("*.py"))
    code = [*bundled_files.labkit_files().values(), *(path.read_bytes() for path in grader)]
    versions = [platform.python_version(), *map(version, _LIBRARIES)]
    return digest(b"".join(code) + " ".join(versions).encode())[:16]


def prepare(
    course: Course, assignment: Assignment, pool: JudgePool, limits: Limits, visible: Visible
) -> None:
    """Validate and register it, if it needs that. Raises Unusable if it cannot be graded."""
    passed = course.read(database.get, "validated") or {}
    try:
        refresh(assignment)
        stamp = f"{assignment.digest}+{engine_digest()}"
        if is_new := passed.get(assignment.name) != stamp:
            validate(assignment, pool, limits, visible)
    except Refusal as refusal:
        raise Unusable(str(refusal)) from None
    cells = {s.grade_id: s.points for e in assignment.exercises for s in assignment.graded_slots(e)}
    # nbgrader's own commands change the gradebook's cells too.
    if is_new or course.read(maximums, assignment.name) != cells:
        history.follow_all(course.database, assignment.name)
        with database.transaction(course.database) as db:
            register(db, assignment, course.course_id)
            database.put(db, "validated", {**passed, assignment.name: stamp})
