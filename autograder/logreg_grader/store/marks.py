"""Where each student stands, for reports and sheets. Marks are read against their own maximums."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from sqlalchemy import Connection

from logreg_grader.model import Message, Status, Student
from logreg_grader.store.attempts import Attempts, Origin, all_attempts
from logreg_grader.store.deliveries import due_notebooks
from logreg_grader.store.groups import group_work
from logreg_grader.store.roster import Member, members
from logreg_grader.store.submissions import Submission, submissions


@dataclass(frozen=True)
class ExerciseMark:
    name: str
    # None until it has been marked, reviewed or settled.
    points: float | None
    max_points: float
    is_code: bool
    status: Status
    text: str
    hint: tuple[Message, ...]
    diagnosis: Message | None
    comment: str
    auto: float | None
    # What a person made it, also while that is in review.
    manual: float | None
    # Its maximum or its test has changed since a person marked it.
    in_review: bool
    # It was not in the student's copy.
    absent: bool

    @property
    def overridden(self) -> bool:
        """A person has changed what the tests gave."""
        return self.status != "manual" and self.manual not in (None, self.auto)


@dataclass(frozen=True)
class NotebookMarks:
    """One student's copy of one notebook."""

    name: str
    # The student or group under whose id it is stored.
    owner: str
    exercises: list[ExerciseMark]
    # Why there are no automatic marks.
    problem: Message | None
    penalty: float
    late: bool
    draft: bool
    # A later file does not count.
    passed_over: bool
    origin: Origin | None
    # For the instructor only.
    concerns: list[Message]
    # Routine, and safe to show to the student.
    repairs: list[Message]

    @property
    def not_graded(self) -> bool:
        marked = self.exercises and all(mark.points is not None for mark in self.exercises)
        return bool(self.problem) and not marked

    @property
    def answered(self) -> int:
        return sum(bool(mark.text) for mark in self.exercises)

    @property
    def points(self) -> float:
        return max(0, sum(mark.points or 0 for mark in self.exercises) - self.penalty)

    @property
    def max_points(self) -> float:
        return sum(mark.max_points for mark in self.exercises)

    @property
    def awaiting(self) -> float:
        """Points that a person has still to decide."""
        unmarked = [mark.max_points for mark in self.exercises if mark.points is None]
        return 0 if self.not_graded else sum(unmarked)


@dataclass(frozen=True)
class StudentMarks:
    student: Student
    notebooks: dict[str, NotebookMarks]
    # Due, but not handed in.
    missing: list[str]

    @property
    def points(self) -> float:
        return sum(marks.points for marks in self.notebooks.values() if not marks.not_graded)

    @property
    def awaiting(self) -> float:
        return sum(marks.awaiting for marks in self.notebooks.values())

    @property
    def not_graded(self) -> bool:
        return any(marks.not_graded for marks in self.notebooks.values())


def class_marks(db: Connection) -> Iterator[StudentMarks]:
    """Everyone, also those who handed in nothing. A group's work is under each of its students."""
    everyone, due, attempts = members(db), due_notebooks(db), all_attempts(db)
    shared = group_work(db, everyone)
    listed = (stored for stored in submissions(db) if stored.student_id in everyone)
    by_student = groupby(listed, lambda stored: stored.student_id)
    next_id, next_work = next(by_student, ("", iter(())))
    for name, member in everyone.items():
        work = shared[name]
        if name == next_id:
            work |= {stored.notebook: stored for stored in next_work}
            next_id, next_work = next(by_student, ("", iter(())))
        if not member.group:
            notebooks = {
                n: _notebook(stored, attempts.get((stored.student_id, n), Attempts()), member)
                for n, stored in sorted(work.items())
            }
            missing = [notebook for notebook in due if notebook not in notebooks]
            yield StudentMarks(member.student, notebooks, missing)


def _notebook(stored: Submission, attempts: Attempts, member: Member) -> NotebookMarks:
    result, origin, attempt = stored.result, attempts.origin, attempts.counting
    exercises = [_exercise(stored, name, points) for name, points in stored.points().items()]
    flags = member.flags.get(origin.user_id, []) if origin else []
    # A correction by e-mail is as late as the upload that it corrects.
    upload = Attempts(attempts.all[: attempts.place + 1]).origin or origin
    marks = NotebookMarks(
        stored.notebook,
        stored.student_id,
        exercises,
        result.problem,
        stored.penalty,
        late=bool(stored.penalty or "late" in flags or (upload and upload.late)),
        draft="draft" in flags,
        passed_over=attempts.passed_over is not None,
        origin=origin,
        concerns=[*(attempt.concerns if attempt else []), *result.concerns],
        repairs=[*(attempt.notes if attempt else []), *result.notes],
    )
    marks.concerns[:0] = _concerns(marks, stored, attempts)
    return marks


def _exercise(stored: Submission, name: str, points: float | None) -> ExerciseMark:
    answer = stored.result.answers[name]
    problem = stored.result.problem
    return ExerciseMark(
        name,
        points,
        sum(answer.terms.cells.values()),
        answer.terms.is_code,
        "error" if problem else answer.status,
        answer.text,
        (Message("term.not_graded"), problem) if problem else answer.hint,
        None if problem else answer.diagnosis,
        stored.comment(name),
        stored.auto(name),
        stored.given(name) if stored.marked_by_hand(name) else None,
        stored.in_review(name),
        answer.absent,
    )


def _concerns(marks: NotebookMarks, stored: Submission, attempts: Attempts) -> Iterator[Message]:
    if marks.not_graded and marks.problem:
        yield from (Message("term.not_graded"), marks.problem)
    elif not marks.problem and not marks.answered:
        yield Message("term.nothing_answered")
    if later := attempts.passed_over:
        yield Message("term.passed_over", (later.path,))
        yield from filter(None, [later.problem])
    if rival := attempts.displaced_in_doubt:
        yield Message("term.order_unknown", (rival.path, rival.download))
    if absent := [mark.name for mark in marks.exercises if mark.absent and mark.points is None]:
        yield Message("term.absent_unsettled", (", ".join(absent),))
    for mark in marks.exercises:
        if mark.in_review:
            yield Message("term.in_review", (mark.name,))
        if mark.status == "timeout":
            yield Message("term.timeout", (mark.name,))
    unmarked = {mark.name for mark in marks.exercises if mark.manual is None}
    for aside in stored.result.decisions.set_aside:
        if aside.exercise in unmarked:
            given = sum((score or 0) + (extra or 0) for score, extra in aside.marks.values())
            yield Message("term.set_aside", (aside.exercise, given))
    if marks.penalty:
        yield Message("term.penalty", (marks.penalty,))
    elif marks.late:
        yield Message("term.late")
    if marks.draft:
        yield Message("term.draft")
