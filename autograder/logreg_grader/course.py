"""A course folder: an ordinary nbgrader course, made from our sources on first use."""

import hashlib
import math
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import Engine
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from logreg_grader import bundled_files
from logreg_grader.assignment import Assignment
from logreg_grader.authoring.migration import add_checks
from logreg_grader.errors import Refusal
from logreg_grader.files import write_whole
from logreg_grader.sandbox.limits import Limits
from logreg_grader.store import database


class Course:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.config = self._read_config()
        settings = CourseDirectory(config=self.config, root=str(self.root))
        self.database_url: str = settings.db_url
        self.course_id: str = settings.course_id or "default_course"
        sources = sorted(p for p in self.root.glob("source/*/*.ipynb") if p.stem == p.parent.name)
        if not sources:
            raise Refusal(f"{self.root} has no source notebook of the form source/NAME/NAME.ipynb.")
        self.assignments = [Assignment(path, self.config) for path in sources]

    @cached_property
    def database(self) -> Engine:
        return database.open_database(self.database_url)

    def limits(self, **overrides: Any) -> Limits:
        chosen = {
            f.name: self.config.Logreg[f.name]
            for f in fields(Limits)
            if f.name in self.config.Logreg
        }
        chosen |= {name: value for name, value in overrides.items() if value is not None}
        for name, value in chosen.items():
            if not isinstance(value, int | float) or value <= 0:
                raise Refusal(f"The limit {name} must be a positive number, not {value!r}.")
        return Limits(**{n: v if n == "seconds" else math.ceil(v) for n, v in chosen.items()})

    def tests_digest(self, assignment: Assignment) -> str:
        """Changes with anything that decides a mark: the source notebook, or labkit's checks."""
        return f"{assignment.digest}+{self._labkit_digest}"

    def unregistered(self) -> list[Assignment]:
        """The source notebooks that have changed since the gradebook last saw them."""
        with self.database.connect() as db:
            return [a for a in self.assignments if database.get(db, "source", a.name) != a.digest]

    def require_graded_sources(self) -> None:
        """Marks given under one set of points must not be reported against another."""
        with self.database.connect() as db:
            # A notebook with a problem is reported as such, and may be past regrading.
            met = {
                (name, "" if body["problem"] else body["tests_digest"])
                for _, name, body in database.every(db, "result")
            }
        if not met:
            raise Refusal(f"Nothing has been graded in {self.root} yet. Run `logreg grade` first.")
        for assignment in self.assignments:
            if any(
                n == assignment.name and d and not d.startswith(assignment.digest) for n, d in met
            ):
                raise Refusal(
                    f"{assignment.name} has changed since it was graded. Bring the marks up to "
                    f"date first: logreg grade {self.root / 'submitted'} --course {self.root}"
                )

    def notebook_path(self, step: str, student_id: str, assignment: Assignment) -> Path:
        return self.root / step / student_id / assignment.name / f"{assignment.name}.ipynb"

    @cached_property
    def _labkit_digest(self) -> str:
        code = b"".join(bundled_files.labkit_files().values())
        return hashlib.sha256(code).hexdigest()[:16]

    def _read_config(self) -> Config:
        path = self.root / bundled_files.CONFIG.name
        if not path.exists():
            return Config()
        try:
            config: Config = PyFileConfigLoader(str(path)).load_config()
        except Exception as error:
            raise Refusal(f"{path} cannot be loaded: {type(error).__name__}: {error}") from error
        return config


@contextmanager
def locked(root: Path) -> Iterator[None]:
    """One run at a time on a course. The lock goes when its process does."""
    lock = FileLock(root / ".logreg.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("Another run is using this course. Waiting for it to finish...", flush=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def open_course(root: Path, create: bool) -> Iterator[Course]:
    if root.exists() and not root.is_dir():
        raise Refusal(f"{root} is a file. A course is a folder.")
    if not create and not (root / "source").is_dir():
        raise Refusal(f"{root} is not a course. `logreg grade` makes one.")
    root.mkdir(parents=True, exist_ok=True)
    with locked(root):
        if not (root / "source").is_dir():
            _seed(root)
        add_checks(root)
        yield Course(root)


def _seed(root: Path) -> None:
    if not (config := root / bundled_files.CONFIG.name).exists():
        write_whole(config, bundled_files.CONFIG.read_bytes())
    partial = root / ".source.partial"
    shutil.copytree(
        bundled_files.SOURCES, partial, copy_function=shutil.copyfile, dirs_exist_ok=True
    )
    partial.rename(root / "source")
