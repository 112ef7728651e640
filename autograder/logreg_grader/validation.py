"""No mark is given under a source until its own solutions have passed with this engine."""

import platform
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.metadata import version

from logreg_grader import bundled_files
from logreg_grader.assignment import Assignment
from logreg_grader.authoring.checks import refresh
from logreg_grader.authoring.validate import validate
from logreg_grader.course import Course
from logreg_grader.errors import Refusal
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
    passed = course.read(lambda db: database.get(db, "validated")) or {}

    def obstacle(assignment: Assignment) -> str:
        try:
            refresh(assignment)
            if passed.get(assignment.name) != _stamp(assignment):
                validate(assignment, pool, limits, visible)
        except Refusal as refusal:
            return str(refusal)
        return ""

    with ThreadPoolExecutor(len(assignments) or 1) as threads:
        obstacles = list(threads.map(obstacle, assignments))
    blocked = {}
    for assignment, cause in zip(assignments, obstacles, strict=True):
        if cause := cause or _register(course, assignment, passed):
            blocked[assignment.name] = cause
    return blocked


def _stamp(assignment: Assignment) -> str:
    return f"{assignment.digest}+{engine_digest()}"


def _register(course: Course, assignment: Assignment, passed: dict[str, str]) -> str:
    with database.transaction(course.database) as db:
        if passed.get(assignment.name) != _stamp(assignment) or not maximums(db, assignment.name):
            history.follow_all(db, assignment.name)
            if obstacle := register(db, assignment, course.course_id):
                return obstacle
            passed[assignment.name] = _stamp(assignment)
            database.put(db, "validated", passed)
    return ""
