"""No mark is given under a source until its own solutions have passed with this engine."""

import platform
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version

from logreg_grader import bundled_files
from logreg_grader.assignment import Assignment
from logreg_grader.authoring.checks import refresh
from logreg_grader.authoring.validate import failing_references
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
    course: Course,
    assignments: Sequence[Assignment],
    pool: JudgePool,
    limits: Limits,
    visible: Visible,
) -> dict[str, str]:
    """Validate and register those that need it. Gives the cause for each that cannot be graded."""
    passed = course.read(database.get, "validated") or {}
    blocked, stamps = {}, {}
    for assignment in assignments:
        try:
            refresh(assignment)
            stamps[assignment] = f"{assignment.digest}+{engine_digest()}"
        except Refusal as refusal:
            blocked[assignment.name] = str(refusal)
    new = [
        assignment for assignment, stamp in stamps.items() if passed.get(assignment.name) != stamp
    ]
    blocked |= failing_references(new, pool, limits, visible)
    for assignment, stamp in stamps.items():
        if assignment.name not in blocked and (
            assignment in new or _cells_differ(course, assignment)
        ):
            try:
                _register(course, assignment, stamp)
            except Unusable as cause:
                blocked[assignment.name] = str(cause)
    return blocked


def _cells_differ(course: Course, assignment: Assignment) -> bool:
    """nbgrader's own commands change the gradebook's cells too."""
    cells = {s.grade_id: s.points for e in assignment.exercises for s in assignment.graded_slots(e)}
    return course.read(maximums, assignment.name) != cells


def _register(course: Course, assignment: Assignment, stamp: str) -> None:
    history.follow_all(course.database, assignment.name)
    with database.transaction(course.database) as db:
        register(db, assignment, course.course_id)
        passed = database.get(db, "validated") or {}
        database.put(db, "validated", {**passed, assignment.name: stamp})
