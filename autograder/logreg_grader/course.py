"""A course folder: an ordinary nbgrader course, made from our sources on first use."""

import math
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import cached_property
from pathlib import Path
from shlex import quote
from typing import Any, Concatenate, ParamSpec, TypeVar

from filelock import FileLock, Timeout
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import Connection, Engine
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from logreg_grader import bundled_files
from logreg_grader.assignment import Assignment
from logreg_grader.authoring.migration import add_checks
from logreg_grader.errors import Refusal
from logreg_grader.files import write_whole
from logreg_grader.platforms.sheet import Sheet
from logreg_grader.sandbox.limits import Limits
from logreg_grader.sources import Sources, read_sources
from logreg_grader.store import database, history, migration
from logreg_grader.store.attempts import all_attempts
from logreg_grader.store.groups import follow_groups
from logreg_grader.store.joining import save_roster
from logreg_grader.store.lateness import apply_late_penalties
from logreg_grader.store.nbgrader_internals import allow_any_folder_name
from logreg_grader.store.roster import Roster, members
from logreg_grader.store.submissions import conditions

Arguments = ParamSpec("Arguments")
Read = TypeVar("Read")

# Either shows that the course has been graded.
_SIGNS_OF_MARKS = ("attempts", "marks.csv")


class Course:
    def __init__(self, root: Path) -> None:
        allow_any_folder_name()
        self.root = root.resolve()
        self.config = self._read_config()
        settings = CourseDirectory(config=self.config, root=str(self.root))
        self.database_url: str = settings.db_url
        self.course_id: str = settings.course_id or "default_course"

    def upgrade_sources(self) -> None:
        add_checks(self.root, gradebook_is_format_1=self._format == 1)

    @cached_property
    def sources(self) -> Sources:
        self.upgrade_sources()
        sources = read_sources(self.root, self.config)
        if not sources.assignments and not sources.unusable:
            raise Refusal(f"{self.root} has no source notebook of the form source/NAME/NAME.ipynb.")
        return sources

    @property
    def assignments(self) -> list[Assignment]:
        return self.sources.assignments

    @cached_property
    def database(self) -> Engine:
        """The gradebook, which is made or migrated if it needs to be."""
        if self._format == 1:
            migration.migrate(self._engine, self.root, self.assignments)
        elif self._format is None:
            with database.transaction(self._engine) as db:
                database.create_tables(db)
        return self._engine

    def read(
        self,
        reading: Callable[Concatenate[Connection, Arguments], Read],
        *arguments: Arguments.args,
        **named: Arguments.kwargs,
    ) -> Read:
        """Without making a gradebook: a course that has none reads as an empty one."""
        exists = self._format or "database" in vars(self)
        with (self.database if exists else database.empty()).connect() as db:
            return reading(db, *arguments, **named)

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

    def enrol(self, sheet: Sheet, notebooks: Collection[str] = ()) -> list[str]:
        """Remember a sheet as the roster. Gives the student of each of its people."""
        with database.transaction(self.database) as db:
            roster = Roster(members(db))
            ids = roster.enrol(sheet, notebooks)
            save_roster(db, self.root, roster)
        return ids

    def catch_up(self) -> None:
        """Apply late penalties, and bring the history level with the gradebook."""
        apply_late_penalties(self.database, self.database_url, self.config)
        history.follow_all(self.database)
        follow_groups(self.database)

    def require_graded_sources(self, notebooks: Collection[str] = ()) -> None:
        """Marks of these notebooks, or of all, must be for today's source and the file that counts."""
        graded, attempts = self.read(conditions), self.read(all_attempts)
        if not graded:
            raise Refusal(f"Nothing has been graded in {self.root} yet. Run `logreg grade` first.")
        digests = {a.name: a.digest for a in self.assignments if a.name in (notebooks or [a.name])}
        for (student_id, name), met in graded.items():
            # A failed grading is reported as such.
            if name not in digests or (student_id, name) not in attempts or met.failed:
                continue
            counting = attempts[student_id, name].counting
            if counting and met.file != counting.digest:
                problem = f"The grading of {name} was cut short"
            elif met.source != digests[name]:
                problem = f"{name} has changed since it was graded"
            else:
                continue
            raise Refusal(
                f"{problem}. Bring the marks up to date first: logreg grade "
                f"{quote(str(self.root / 'submitted'))} --course {quote(str(self.root))}"
            )

    def notebook_path(self, step: str, student_id: str, assignment: Assignment) -> Path:
        return self.root / step / student_id / assignment.name / f"{assignment.name}.ipynb"

    @cached_property
    def _engine(self) -> Engine:
        return database.connect(self.database_url)

    @cached_property
    def _format(self) -> int | None:
        """That of the gradebook when it was first opened. A lost one is not started afresh."""
        path = Path(self._engine.url.database or "")
        missing = self._engine.name == "sqlite" and not path.exists()
        found = None if missing else database.stored_format(self._engine)
        if found or not any((self.root / sign).exists() for sign in _SIGNS_OF_MARKS):
            return found
        self._engine.dispose()
        if path == self.root / "gradebook.db" and migration.bring_in_stray_gradebook(self.root):
            return database.stored_format(self._engine)
        raise Refusal(
            f"The gradebook {path} is {'missing' if missing else 'empty'}, though this course has "
            "been graded. Put back your last copy of it. If you have none, grade "
            f"{self.root / 'submitted'} into a new course; the last marks are in marks.csv."
        )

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
        course = Course(root)
        course.upgrade_sources()
        yield course


def _seed(root: Path) -> None:
    if not (config := root / bundled_files.CONFIG.name).exists():
        write_whole(config, bundled_files.CONFIG.read_bytes())
    partial = root / ".source.partial"
    shutil.copytree(
        bundled_files.SOURCES,
        partial,
        ignore=shutil.ignore_patterns("__pycache__", ".*"),
        copy_function=shutil.copyfile,
        dirs_exist_ok=True,
    )
    partial.rename(root / "source")
