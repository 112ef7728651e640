"""Turning a judge's outcome, or the lack of one, into what the course keeps."""

from dataclasses import dataclass, replace
from datetime import datetime

from logreg_grader.assignment import Assignment, Exercise
from logreg_grader.course import Course
from logreg_grader.files import write_whole
from logreg_grader.judge.job import Outcome
from logreg_grader.model import Mark, Student
from logreg_grader.repair.rebuild import Repaired, repair
from logreg_grader.sandbox.limits import Limits
from logreg_grader.store.gradebook import Gradebook
from logreg_grader.store.marked_notebook import marked_notebook
from logreg_grader.store.result import Answer, Delivery, Result
from logreg_grader.wording import words


@dataclass(frozen=True)
class Submission:
    """All that waits, while a notebook is with the judge, to be recorded with its outcome."""

    student: Student
    assignment: Assignment
    notebook: Repaired
    file_digest: str
    delivery: Delivery
    timestamp: datetime | None
    problem: str


class Recorder:
    def __init__(self, course: Course, limits: Limits) -> None:
        self._course, self._limits = course, repr(limits)
        self.gradebook = Gradebook(course.database)

    def is_current(self, ticket: Submission, result: Result) -> bool:
        now = (ticket.file_digest, self._course.tests_digest(ticket.assignment), self._limits)
        marked = self._course.notebook_path("autograded", ticket.student.id, ticket.assignment)
        return (result.file_digest, result.tests_digest, result.limits) == now and marked.exists()

    def confirm(self, ticket: Submission, result: Result) -> None:
        """The same file has come again, perhaps under another name or on another day."""
        now = replace(result, delivery=ticket.delivery, problem=ticket.problem)
        if now != result or ticket.timestamp:
            self.gradebook.save(ticket.student, ticket.assignment, now, timestamp=ticket.timestamp)

    def record(self, ticket: Submission, outcome: Outcome) -> None:
        assignment, notebook = ticket.assignment, ticket.notebook
        marks = {notebook.cells[place].slot: mark for place, mark in outcome.marks.items()}
        result = Result(
            ticket.file_digest,
            self._course.tests_digest(assignment),
            self._limits,
            ticket.delivery,
            notes=[words(n) for n in notebook.notes + outcome.notes],
            concerns=[words(n) for n in notebook.concerns + outcome.concerns],
            problem=ticket.problem,
        )
        scores: dict[str, float | None] = {}
        for exercise in assignment.exercises:
            result.answers[exercise.name] = _answer(
                exercise, notebook, [marks[i] for i in exercise.tests]
            )
            scores |= {assignment.slots[i].grade_id: marks[i].points for i in exercise.tests}
            if exercise.manual:
                # Text that we could not place may be the answer, so a person has to look.
                is_task = assignment.slots[exercise.slot].role == "task"
                blank = not (exercise.name in notebook.answers or notebook.has_remarks or is_task)
                scores[exercise.name] = 0 if blank else None
        # The notebook comes first: a result in the gradebook promises that it is there.
        path = self._course.notebook_path("autograded", ticket.student.id, assignment)
        notes = result.delivery.concerns + result.concerns + result.delivery.notes + result.notes
        write_whole(path, marked_notebook(assignment, notebook.cells, outcome, notes))
        self.gradebook.save(ticket.student, assignment, result, scores, ticket.timestamp)

    def refuse(self, student: Student, assignment: Assignment, problem: str) -> None:
        """Record that a file cannot be graded. The marks of an earlier, readable one stand."""
        earlier = self.gradebook.result(student.id, assignment)
        if earlier.graded:
            self.gradebook.save(student, assignment, replace(earlier, problem=problem))
        else:
            self.leave_unmarked(student, assignment, problem)

    def leave_unmarked(self, student: Student, assignment: Assignment, problem: str) -> None:
        blank = repair([], assignment).cells
        path = self._course.notebook_path("autograded", student.id, assignment)
        write_whole(path, marked_notebook(assignment, blank, Outcome(), [f"Not graded. {problem}"]))
        self.gradebook.save(student, assignment, Result(problem=problem), scores={})


def _answer(exercise: Exercise, notebook: Repaired, marks: list[Mark]) -> Answer:
    text = notebook.answers.get(exercise.name, "")
    worst = next((mark for mark in marks if mark.status != "passed"), None)
    if worst:
        return Answer(
            text,
            worst.status,
            words(*worst.hint),
            words(worst.diagnosis) if worst.diagnosis else "",
        )
    if exercise.manual or not marks:
        return Answer(text, "manual", "" if text else "Not answered.")
    return Answer(text, "passed")
