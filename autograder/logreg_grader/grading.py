"""The stations in order, from a student's files to the gradebook.

`logreg grade` and `nbgrader autograde` both come through here.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from logreg_grader.assignment import Assignment
from logreg_grader.authoring.checks import refresh
from logreg_grader.authoring.validate import changed, validate
from logreg_grader.collect.choose import TIMESTAMP, Chosen, HandIn, choose
from logreg_grader.collect.resubmission import reason_to_ignore
from logreg_grader.course import Course
from logreg_grader.files import write_whole
from logreg_grader.judge.job import Job, NoOutcome
from logreg_grader.judge.pool import JudgePool
from logreg_grader.model import Student
from logreg_grader.platforms.download import Roll, Upload
from logreg_grader.platforms.entries import list_entries
from logreg_grader.recorder import Recorder, Submission
from logreg_grader.repair.schedule import schedule
from logreg_grader.sandbox.limits import Limits
from logreg_grader.sandbox.visible import visible_files
from logreg_grader.store import database
from logreg_grader.store.register import register
from logreg_grader.store.result import Delivery, Result
from logreg_grader.wording import words


@dataclass
class Tally:
    graded: int = 0
    unchanged: int = 0


class Grading:
    def __init__(
        self, course: Course, pool: JudgePool, limits: Limits, secrets: Sequence[Path] = ()
    ) -> None:
        self._course, self._pool, self._limits = course, pool, limits
        self._visible = visible_files([course.root, *secrets])
        self._register_changes()
        self._recorder = Recorder(course, limits)
        self._gradebook = self._recorder.gradebook
        self._tally = Tally()

    def grade_class(self, roll: Roll, source: Path, on_student: Callable[[], None]) -> Tally:
        self._judge(self._class_tickets(roll, source, on_student))
        # Everyone must meet the same tests, also those who are not in this batch.
        self._judge(self._outdated_tickets())
        return self._tally

    def grade_stored(self, student_id: str, assignment: Assignment) -> str:
        """Grade what is in the course's submitted/ folder. Returns why it could not be, if so."""
        student, hand_in = Student(student_id, student_id), self._stored(student_id, assignment)
        if chosen := hand_in.chosen.get(assignment.name):
            earlier = self._gradebook.result(student_id, assignment)
            self._judge([_stored_ticket(student, assignment, chosen, earlier)])
        else:
            # nbgrader has discarded the earlier marks by now.
            problem = " ".join(hand_in.problems.values()) or "There is no copy of this notebook."
            self._recorder.leave_unmarked(student, assignment, problem)
        result = self._gradebook.result(student_id, assignment)
        return "" if result.graded else result.problem

    def _register_changes(self) -> None:
        for assignment in self._course.assignments:
            refresh(assignment)
        course, new = self._course, self._course.unregistered()
        for assignment in changed(new):
            validate(assignment, self._pool, self._limits, self._visible)
        with course.database.begin() as db:
            for assignment in new:
                register(db, assignment, course.course_id)
                database.put(db, "source", assignment.digest, assignment.name)

    def _judge(self, tickets: Iterable[Submission]) -> None:
        for ticket, outcome in self._pool.judge_all((t, self._job(t)) for t in tickets):
            if isinstance(outcome, NoOutcome):
                problem = f"The grader failed on it, and will try again on the next run ({words(outcome.reason)})."
                self._recorder.refuse(ticket.student, ticket.assignment, problem)
            else:
                self._recorder.record(ticket, outcome)
                self._tally.graded += 1

    def _job(self, ticket: Submission) -> Job:
        return schedule(ticket.notebook, ticket.assignment, self._limits, self._visible)

    def _class_tickets(
        self, roll: Roll, source: Path, on_student: Callable[[], None]
    ) -> Iterator[Submission]:
        assignments = self._course.assignments
        due: set[str] = set()
        vague: list[tuple[Student, str, set[str | None]]] = []
        not_graded = [f"{path}: it is in no student's folder." for path in roll.unplaced]
        for listed, uploads in roll.uploads.items():
            student, hand_in = self._gradebook.known_as(listed), choose(uploads, assignments)
            due |= {name for name, chosen in hand_in.chosen.items() if chosen.notebook.answers}
            yield from self._student_tickets(student, hand_in, source)
            if files := ", ".join(hand_in.other_files):
                not_graded.append(f"{student.id}: {files}: not a notebook of this course.")
            if problem := hand_in.problems.get(None):
                vague.append((student, problem, {*hand_in.chosen, *hand_in.problems}))
            on_student()
        # A file that cannot be told apart is taken to be what the rest of the class handed in.
        for student, problem, accounted_for in vague:
            meant = [
                a for a in assignments if a.name not in accounted_for and (a.name in due or not due)
            ]
            for assignment in meant:
                self._recorder.refuse(student, assignment, problem)
            if not meant:
                not_graded.append(f"{student.id}: {problem}")
        # What has gathered in submitted/ need not have been due together.
        together = [] if self._is_own_copy(source) else sorted(due)
        with self._course.database.begin() as db:
            database.put(
                db, "batch", {"notebooks": together, "not_graded": not_graded}, str(source)
            )

    def _student_tickets(
        self, student: Student, hand_in: HandIn, source: Path
    ) -> Iterator[Submission]:
        before = {a.name: self._gradebook.result(student.id, a) for a in self._course.assignments}
        for assignment in self._course.assignments:
            earlier, chosen = before[assignment.name], hand_in.chosen.get(assignment.name)
            if chosen is None:
                if problem := hand_in.problems.get(assignment.name):
                    self._recorder.refuse(student, assignment, problem)
                continue
            origin = f"{source}/{chosen.upload.number}/{chosen.upload.entry.path}"
            if self._is_own_copy(source):
                ticket = _stored_ticket(student, assignment, chosen, earlier)
            elif reason := reason_to_ignore(assignment.name, hand_in, before, origin):
                noted = replace(earlier.delivery, ignored=reason, ignored_digest=chosen.digest)
                self._gradebook.save(student, assignment, replace(earlier, delivery=noted))
                continue
            else:
                self._keep_copy(student, assignment, chosen)
                delivery = Delivery(origin, chosen.upload.number, chosen.digest, hand_in.late)
                ticket = _ticket(student, assignment, chosen, delivery)
            if self._recorder.is_current(ticket, earlier):
                self._recorder.confirm(ticket, earlier)
                self._tally.unchanged += 1
            else:
                yield ticket

    def _outdated_tickets(self) -> Iterator[Submission]:
        assignments = {assignment.name: assignment for assignment in self._course.assignments}
        with self._course.database.connect() as db:
            outdated = [
                (Student(student_id, student_id), assignments[name])
                for student_id, name, body in database.every(db, "result")
                if name in assignments
                and body["tests_digest"] not in ("", self._course.tests_digest(assignments[name]))
            ]
        for student, assignment in outdated:
            if chosen := self._stored(student.id, assignment).chosen.get(assignment.name):
                earlier = self._gradebook.result(student.id, assignment)
                yield _stored_ticket(student, assignment, chosen, earlier)
            else:
                problem = (
                    "The tests have changed, and there is no copy in submitted/ to grade again."
                )
                self._recorder.refuse(student, assignment, problem)

    def _is_own_copy(self, source: Path) -> bool:
        return source.is_relative_to(self._course.root / "submitted")

    def _keep_copy(self, student: Student, assignment: Assignment, chosen: Chosen) -> None:
        """submitted/ is where nbgrader's own commands, and any later regrade, look."""
        path = self._course.notebook_path("submitted", student.id, assignment)
        if path.is_file() and (old := path.read_bytes()) != chosen.content:
            name = f"{assignment.name}-{hashlib.sha256(old).hexdigest()[:8]}.ipynb"
            write_whole(self._course.root / "superseded" / student.id / name, old)
        write_whole(path, chosen.content)
        if chosen.timestamp:
            write_whole(path.with_name(TIMESTAMP), f"{chosen.timestamp} UTC")

    def _stored(self, student_id: str, assignment: Assignment) -> HandIn:
        folder = self._course.notebook_path("submitted", student_id, assignment).parent
        with ExitStack() as stack:
            entries = list_entries(folder, self._course.root, stack) if folder.is_dir() else []
        uploads = [Upload(replace(e, parts=(assignment.name, *e.parts))) for e in entries]
        return choose(uploads, self._course.assignments)


def _ticket(
    student: Student, assignment: Assignment, chosen: Chosen, delivery: Delivery
) -> Submission:
    delivery = replace(delivery, notes=chosen.notes, concerns=chosen.concerns)
    return Submission(
        student,
        assignment,
        chosen.notebook,
        chosen.digest,
        delivery,
        chosen.timestamp,
        chosen.problem,
    )


def _stored_ticket(
    student: Student, assignment: Assignment, chosen: Chosen, earlier: Result
) -> Submission:
    ticket = _ticket(student, assignment, chosen, earlier.delivery)
    if chosen.digest != earlier.delivery.digest:
        return ticket
    # Our own copy says nothing new about how the work arrived.
    return replace(ticket, delivery=earlier.delivery, problem=earlier.problem)
