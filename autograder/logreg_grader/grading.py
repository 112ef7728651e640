"""Bringing marks up to date with the attempts that count, the sources and the engine.

`logreg grade` and `nbgrader autograde` both come through here.
"""

import io
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from logreg_grader import validation
from logreg_grader.assignment import Assignment
from logreg_grader.collect.hand_in import Reader
from logreg_grader.course import Course
from logreg_grader.delivery import Delivery
from logreg_grader.errors import Refusal, Unreadable
from logreg_grader.intake import Intake
from logreg_grader.judge.job import Job, NoOutcome
from logreg_grader.judge.pool import JudgePool
from logreg_grader.model import Message, Student
from logreg_grader.platforms.base import Download, Upload
from logreg_grader.platforms.entries import list_entries
from logreg_grader.recorder import Work, record, record_failure, record_problem
from logreg_grader.repair.read import read_cells
from logreg_grader.repair.rebuild import repair
from logreg_grader.repair.repaired import Repaired
from logreg_grader.repair.schedule import schedule
from logreg_grader.sandbox.limits import Limits
from logreg_grader.sandbox.visible import visible_files
from logreg_grader.store import database
from logreg_grader.store.attempts import (
    Attempts,
    all_attempts,
    attempts_of,
    put_in_submitted,
    save_attempts,
)
from logreg_grader.store.result import Conditions
from logreg_grader.store.roster import Roster, members
from logreg_grader.store.rubric import follow_scheme
from logreg_grader.store.submissions import conditions, submission
from logreg_grader.wording import words


@dataclass
class Tally:
    graded: int = 0
    unchanged: int = 0
    # Student, notebook and why, for files that did not displace later work.
    not_counted: list[tuple[str, str, Message]] = field(default_factory=list)
    # Student, notebook and what went wrong in the grader.
    failures: list[tuple[str, str, Message]] = field(default_factory=list)
    # Why each of these notebooks could not be graded at all.
    blocked: dict[str, str] = field(default_factory=dict)


class Grading:
    def __init__(
        self, course: Course, pool: JudgePool, limits: Limits, secrets: Sequence[Path] = ()
    ) -> None:
        self._course, self._pool, self._limits = course, pool, limits
        self._visible = visible_files([course.root, *secrets])
        self._ready: dict[str, Assignment] = {}
        self._repaired: dict[tuple[str, str], Repaired] = {}
        self.tally = Tally(blocked=dict(course.sources.unusable))

    def take(self, delivery: Delivery, roster: Roster) -> set[tuple[str, str]]:
        """Store a delivery's attempts. Gives the student and notebook of each."""
        self._prepare(delivery.notebooks)
        if not (usable := delivery.notebooks - self.tally.blocked.keys()):
            raise self.refusal(delivery.notebooks)
        intake = Intake(self._course, replace(delivery, notebooks=usable))
        intake.receive(roster)
        self._repaired = delivery.reader.repaired
        self.tally.not_counted += intake.not_counted
        return intake.received

    def update(
        self,
        received: Collection[tuple[str, str]] = (),
        progress: Callable[[Sequence[Work]], Iterable[Work]] = iter,
    ) -> None:
        """Everyone must meet the same tests, also those whose work was not just received."""
        with self._course.database.connect() as db:
            graded, attempts = conditions(db), all_attempts(db)
        self._prepare({name for _, name in graded})
        outdated = []
        for (student_id, name), before in graded.items():
            if name in self._ready and (student_id, name) in attempts:
                work = self._work(student_id, name, attempts[student_id, name])
                if self._is_outdated(work, before, (student_id, name) in received):
                    outdated.append(work)
                elif (student_id, name) in received:
                    self.tally.unchanged += 1
        self._judge(progress(outdated))
        for assignment in self._ready.values():
            with database.transaction(self._course.database) as db:
                follow_scheme(db, assignment)

    def grade_stored(self, student_id: str, assignment: Assignment) -> str:
        """Grade what is in the course's submitted/ folder. Returns why it could not be, if so."""
        course, account, name = self._course, Student(student_id, student_id), assignment.name
        folder = course.notebook_path("submitted", student_id, assignment).parent
        with ExitStack() as stack:
            entries = list_entries(folder, course.root, stack)
        uploads = [Upload(replace(entry, parts=(name, *entry.parts))) for entry in entries]
        reader = Reader(course.sources, course.root, io.BytesIO())
        delivery = Delivery(course.root / "submitted", Download({account: uploads}), reader)
        delivery.read(account)
        delivery.decide(course, [])
        roster = Roster(course.read(members))
        student_id = roster.admit(account)
        self.take(delivery, roster)
        self._judge([self._work(student_id, name, course.read(attempts_of, student_id, name))])
        stored = course.read(submission, student_id, name)
        return words(stored.result.problem) if stored and stored.result.problem else ""

    def choose(self, student_id: str, name: str, attempts: Attempts, place: int) -> None:
        if place >= len(attempts.all):
            raise Refusal(f"{student_id} has only {len(attempts.all)} attempts at {name}.")
        attempt = attempts.all[place]
        if attempt.problem or not attempt.file(self._course.root).exists():
            problem = attempt.problem or Message("term.not_kept")
            raise Refusal(f"Attempt {place + 1} cannot be graded. {words(problem)}")
        self._prepare([name])
        if name not in self._ready:
            raise self.refusal([name])
        attempts.choose(place)
        put_in_submitted(self._course.root, student_id, name, attempt)
        with database.transaction(self._course.database) as db:
            save_attempts(db, student_id, name, attempts)
        self._judge([self._work(student_id, name, attempts)])

    def refusal(self, notebooks: Collection[str]) -> Refusal:
        blocked = [name for name in self.tally.blocked if name in notebooks]
        causes = [f"Work on {n} was not graded. {self.tally.blocked[n]}" for n in blocked]
        return Refusal("\n".join(causes))

    def _prepare(self, names: Collection[str]) -> None:
        known = self._ready.keys() | self.tally.blocked.keys()
        wanted = [a for a in self._course.assignments if a.name in names and a.name not in known]
        blocked = validation.prepare(self._course, wanted, self._pool, self._limits, self._visible)
        self.tally.blocked |= blocked
        self._ready |= {a.name: a for a in wanted if a.name not in blocked}

    def _work(self, student_id: str, name: str, attempts: Attempts) -> Work:
        assignment, attempt = self._ready[name], attempts.all[attempts.place]
        now = Conditions(
            attempt.digest, assignment.digest, validation.engine_digest(), repr(self._limits)
        )
        cause = Message("term.cause_choice" if attempts.chosen else "term.cause_new_work")
        return Work(student_id, assignment, attempt, now, cause)

    def _is_outdated(self, work: Work, before: Conditions, received: bool) -> bool:
        now = work.conditions
        if (before.file, before.source) != (now.file, now.source) or before.failed:
            return True
        if not (work.attempt.problem or work.attempt.file(self._course.root).exists()):
            return False
        marked = self._course.notebook_path("autograded", work.student_id, work.assignment)
        # Other caps are for this delivery alone.
        return before.engine != now.engine or (received and before != now) or not marked.exists()

    def _judge(self, outdated: Iterable[Work]) -> None:
        for (work, notebook), outcome in self._pool.judge_all(self._jobs(outdated)):
            if isinstance(outcome, NoOutcome):
                record_failure(self._course, work, Message("term.no_outcome"))
                self.tally.failures.append((work.student_id, work.assignment.name, outcome.reason))
            else:
                record(self._course, work, notebook, outcome)
                self.tally.graded += 1

    def _jobs(self, outdated: Iterable[Work]) -> Iterator[tuple[tuple[Work, Repaired], Job]]:
        for work in outdated:
            if work.attempt.problem:
                record_problem(self._course, work, work.attempt.problem)
                continue
            path = work.attempt.file(self._course.root)
            notebook = self._repaired.pop((work.attempt.digest, work.assignment.name), None)
            try:
                notebook = notebook or repair(read_cells(path.read_bytes()), work.assignment)
            except (FileNotFoundError, Unreadable):
                record_failure(self._course, work, Message("term.not_kept"))
                continue
            yield (work, notebook), schedule(notebook, work.assignment, self._limits, self._visible)
