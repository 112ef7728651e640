"""The stations in order, from a student's files to the gradebook.

`logreg grade` and `nbgrader autograde` both come through here.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from logreg_grader.assignment import Assignment
from logreg_grader.collect.choose import TIMESTAMP, Chosen, HandIn, choose
from logreg_grader.collect.entries import list_entries
from logreg_grader.collect.students import Roll, Student, Upload
from logreg_grader.course import Course
from logreg_grader.files import write_whole
from logreg_grader.judge.job import Job
from logreg_grader.judge.panel import Panel
from logreg_grader.record import database
from logreg_grader.record.recorder import Recorder, Ticket
from logreg_grader.record.register import register
from logreg_grader.record.result import Result
from logreg_grader.rehearsal import changed, rehearse
from logreg_grader.repair.schedule import schedule
from logreg_grader.run.limits import Limits
from logreg_grader.run.visible import visible_files


@dataclass
class Tally:
    graded: int = 0
    unchanged: int = 0
    student_seconds: float = 0


class Grading:
    def __init__(
        self, course: Course, panel: Panel, limits: Limits, secrets: Sequence[Path] = ()
    ) -> None:
        self._course, self._panel, self._limits = course, panel, limits
        self._visible = visible_files([course.root, *secrets])
        self._register_changes()
        self._recorder = Recorder(course, limits)
        self._gradebook = self._recorder.gradebook
        self._tally = Tally()

    def grade_class(self, roll: Roll, source: Path, on_student: Callable[[], None]) -> Tally:
        in_place = source.is_relative_to(self._course.root / "submitted")
        self._judge(self._class_jobs(roll, source, in_place, on_student))
        # Everyone must meet the same tests, also those who are not in this batch.
        self._judge(job for outdated in self._outdated() for job in self._stored_jobs(*outdated))
        return self._tally

    def grade_stored(self, student_id: str, assignment: Assignment) -> str:
        """Grade what is in the course's submitted/ folder. Returns why it could not be, if so."""
        student, hand_in = Student(student_id, student_id), self._stored(student_id, assignment)
        before = self._gradebook.results(student_id, [assignment]).get(assignment.name, Result())
        if chosen := hand_in.chosen.get(assignment.name):
            self._judge([self._job(student, assignment, chosen, before.late)])
        else:
            problem = (
                " ".join(hand_in.problems.values()) or f"There is no copy of {assignment.name}."
            )
            self._recorder.refuse(student, assignment, problem, Result())
        return self._gradebook.results(student_id, [assignment])[assignment.name].problem

    def _register_changes(self) -> None:
        course = self._course
        new = course.unregistered()
        for assignment in changed(new):
            rehearse(assignment, self._panel, self._limits, self._visible)
        with course.database.begin() as db:
            for assignment in new:
                register(db, assignment, course.course_id)
                database.put(db, "source", assignment.digest, assignment.name)

    def _judge(self, jobs: Iterable[tuple[Ticket, Job]]) -> None:
        for ticket, outcome in self._panel.judge_all(jobs):
            if isinstance(outcome, str):
                problem = (
                    f"The grader failed on it, and will try again on the next run ({outcome})."
                )
                before = self._gradebook.results(ticket.student.id, [ticket.assignment])
                earlier = before.get(ticket.assignment.name, Result())
                self._recorder.refuse(ticket.student, ticket.assignment, problem, earlier)
            else:
                self._recorder.record(ticket, outcome)
                self._tally.graded += 1
                self._tally.student_seconds += outcome.student_seconds

    def _class_jobs(
        self, roll: Roll, source: Path, in_place: bool, on_student: Callable[[], None]
    ) -> Iterator[tuple[Ticket, Job]]:
        assignments = self._course.assignments
        due: set[str] = set()
        vague: list[tuple[Student, HandIn]] = []
        not_graded = [f"{path}: it is in no student's folder." for path in roll.unplaced]
        for listed, uploads in roll.uploads.items():
            student, hand_in = self._gradebook.known_as(listed), choose(uploads, assignments)
            due |= {name for name, chosen in hand_in.chosen.items() if chosen.notebook.answers}
            yield from self._student_jobs(student, hand_in, in_place)
            if hand_in.other_files:
                not_graded.append(
                    f"{student.id}: {', '.join(hand_in.other_files)}: not a notebook of this course."
                )
            if None in hand_in.problems:
                not_graded.append(f"{student.id}: {hand_in.problems[None]}")
                placed = dict.fromkeys([*hand_in.chosen, *hand_in.problems], "") | hand_in.problems
                vague.append((student, HandIn(problems=placed, late=hand_in.late)))
            on_student()
        # A file that cannot be told apart is taken to be what the rest of the class handed in.
        for student, hand_in in vague:
            before = self._gradebook.results(student.id, assignments)
            for assignment in assignments:
                if assignment.name not in hand_in.problems and (assignment.name in due or not due):
                    earlier = before.get(assignment.name, Result())
                    self._recorder.refuse(student, assignment, hand_in.problems[None], earlier)
        # What has gathered in submitted/ need not have been due together.
        batch = {"notebooks": [] if in_place else sorted(due), "not_graded": not_graded}
        with self._course.database.begin() as db:
            database.put(db, "batch", batch, str(source))

    def _student_jobs(
        self, student: Student, hand_in: HandIn, in_place: bool
    ) -> Iterator[tuple[Ticket, Job]]:
        before = self._gradebook.results(student.id, self._course.assignments)
        brings_new_work = any(
            chosen.notebook.answers and not before.get(name, Result()).has_work
            for name, chosen in hand_in.chosen.items()
        )
        for assignment in self._course.assignments:
            earlier, chosen = (
                before.get(assignment.name, Result()),
                hand_in.chosen.get(assignment.name),
            )
            if chosen is None:
                if problem := hand_in.problems.get(assignment.name):
                    self._recorder.refuse(student, assignment, problem, earlier)
                continue
            late, problem = hand_in.late, ""
            # A fresh handout zipped up for the next notebook brings blank copies of the others.
            passenger = brings_new_work or earlier.ignored_digest == chosen.digest
            if passenger and earlier.has_work and not chosen.notebook.answers:
                self._gradebook.save(
                    student, assignment, replace(earlier, ignored_digest=chosen.digest)
                )
                continue
            if not in_place:
                self._keep_copy(student, assignment, chosen)
            elif earlier.file_digest == chosen.digest:
                # Our own copy says nothing new about how the work arrived.
                chosen.notes, late, problem = earlier.delivery_notes, earlier.late, earlier.problem
            if self._recorder.is_current(student, assignment, chosen.digest, earlier):
                now = replace(earlier, delivery_notes=chosen.notes, late=late, problem=problem)
                if now != earlier or chosen.timestamp:
                    self._gradebook.save(student, assignment, now, timestamp=chosen.timestamp)
                self._tally.unchanged += 1
            else:
                yield self._job(student, assignment, chosen, late, problem)

    def _keep_copy(self, student: Student, assignment: Assignment, chosen: Chosen) -> None:
        """submitted/ is where nbgrader's own commands, and any later regrade, look."""
        path = self._course.notebook_path("submitted", student.id, assignment)
        if path.is_file() and (old := path.read_bytes()) != chosen.content:
            name = f"{assignment.name}-{hashlib.sha256(old).hexdigest()[:8]}.ipynb"
            write_whole(self._course.root / "superseded" / student.id / name, old)
        write_whole(path, chosen.content)
        if chosen.timestamp:
            write_whole(path.with_name(TIMESTAMP), f"{chosen.timestamp} UTC")

    def _outdated(self) -> list[tuple[str, Assignment]]:
        assignments = {assignment.name: assignment for assignment in self._course.assignments}
        with self._course.database.connect() as db:
            return [
                (student_id, assignments[name])
                for student_id, name, body in database.every(db, "result")
                if name in assignments
                and body["tests_digest"] not in ("", self._course.tests_digest(assignments[name]))
            ]

    def _stored_jobs(self, student_id: str, assignment: Assignment) -> Iterator[tuple[Ticket, Job]]:
        student = Student(student_id, student_id)
        earlier = self._gradebook.results(student_id, [assignment])[assignment.name]
        if chosen := self._stored(student_id, assignment).chosen.get(assignment.name):
            chosen.notes = earlier.delivery_notes
            yield self._job(student, assignment, chosen, earlier.late, earlier.problem)
        else:
            problem = "The tests have changed, and there is no copy in submitted/ to grade again."
            self._recorder.refuse(student, assignment, problem, earlier)

    def _stored(self, student_id: str, assignment: Assignment) -> HandIn:
        folder = self._course.notebook_path("submitted", student_id, assignment).parent
        with ExitStack() as stack:
            entries = list_entries(folder, self._course.root, stack) if folder.is_dir() else []
        uploads = [
            Upload(replace(entry, parts=(assignment.name, *entry.parts))) for entry in entries
        ]
        return choose(uploads, self._course.assignments)

    def _job(
        self,
        student: Student,
        assignment: Assignment,
        chosen: Chosen,
        late: bool,
        problem: str = "",
    ) -> tuple[Ticket, Job]:
        ticket = Ticket(
            student,
            assignment,
            chosen.notebook,
            chosen.digest,
            chosen.notes,
            chosen.timestamp,
            late,
            problem,
        )
        return ticket, schedule(chosen.notebook, assignment, self._limits, self._visible)
