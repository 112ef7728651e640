"""All that we use of nbgrader beyond its documented interface."""

import glob
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import nbgrader
from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import Connection, inspect

ASSIGNMENTS, NOTEBOOKS = api.Assignment.__table__, api.Notebook.__table__
CELLS, COMMENTS, GRADES = api.BaseCell.__table__, api.Comment.__table__, api.Grade.__table__
SUBMISSIONS, SUBMITTED = api.SubmittedAssignment.__table__, api.SubmittedNotebook.__table__
STUDENTS = api.Student.__table__

_GLOB_USERS = (
    "nbgrader.apps.api",
    "nbgrader.converters.base",
    "nbgrader.exchange.default.release_feedback",
    "nbgrader.utils",
)


def create_tables(db: Connection) -> None:
    """nbgrader's own way needs the `alembic` command on PATH."""
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory

    if not inspect(db).has_table(ASSIGNMENTS.name):
        scripts = ScriptDirectory(str(Path(nbgrader.__file__).with_name("alembic")))
        MigrationContext.configure(db).stamp(scripts, "head")
    api.Base.metadata.create_all(db)


def allow_any_folder_name() -> None:
    """nbgrader writes the course's path as it is into a URL and into glob patterns."""
    CourseDirectory._db_url_default = _database_url
    for name in sys.modules.keys() & _GLOB_USERS:
        vars(sys.modules[name])["glob"] = SimpleNamespace(glob=_glob)


def _database_url(directory: CourseDirectory) -> str:
    path = str(Path(directory.root, "gradebook.db"))
    return "sqlite:///" + path.replace("%", "%25").replace("?", "%3F")


def _glob(pattern: str) -> list[str]:
    """The part of the pattern that is an existing folder's path means that folder alone."""
    folder = pattern
    while folder and not Path(folder).is_dir():
        folder = folder.rpartition(os.sep)[0]
    return glob.glob(glob.escape(folder) + pattern.removeprefix(folder))  # noqa: PTH207
