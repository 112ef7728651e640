"""An unconfigured nbgrader on our source notebooks: the reference for marks and for speed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from nbgrader.api import Gradebook

from devtools.references import assignments
from logreg_grader.bundled_files import SOURCES

# nbgrader finds `alembic` and the kernel's `python` on PATH.
ENVIRONMENT = {
    **os.environ,
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


def nbgrader(
    course: Path, *arguments: str, check: bool = True
) -> "subprocess.CompletedProcess[str]":
    command = [sys.executable, "-m", "nbgrader", *arguments]
    done = subprocess.run(command, cwd=course, env=ENVIRONMENT, capture_output=True, text=True)
    if check and done.returncode:
        raise RuntimeError(done.stderr)
    return done


def prepare(course: Path) -> None:
    shutil.copytree(SOURCES, course / "source")
    for assignment in assignments():
        nbgrader(course, "generate_assignment", assignment.name)


def scores(course: Path) -> dict[tuple[str, str, str], float]:
    """Every score in a gradebook, read by nbgrader itself, by student, notebook and cell."""
    with Gradebook(f"sqlite:///{course.resolve() / 'gradebook.db'}") as gradebook:
        return {
            (submission.student_id, notebook.name, grade.name): grade.score
            for assignment in gradebook.assignments
            for submission in assignment.submissions
            for notebook in submission.notebooks
            for grade in notebook.grades
        }
