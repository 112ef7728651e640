"""Turning a judge's outcome, or the lack of one, into what the course keeps."""

import json
from dataclasses import dataclass, replace

from logreg_grader.assignment import Assignment, Exercise
from logreg_grader.course import Course
from logreg_grader.files import digest, write_whole
from logreg_grader.judge.job import Outcome
from logreg_grader.model import Mark, Message
from logreg_grader.repair.pictures import Remark
from logreg_grader.repair.rebuild import repair
from logreg_grader.repair.repaired import Repaired
from logreg_grader.store import database, gradebook
from logreg_grader.store.attempts import Attempt
from logreg_grader.store.manual import Extras
from logreg_grader.store.marked_notebook import marked_notebook
from logreg_grader.store.result import Answer, Conditions, Result, Terms


@dataclass(frozen=True)
class Work:
    """An attempt that is to be graded."""

    student_id: str
    assignment: Assignment
    attempt: Attempt
    conditions: Conditions
    # The history's reason, if this is another file than the one that was graded before.
    cause: Message


def record(course: Course, work: Work, notebook: Repaired, outcome: Outcome) -> None:
    assignment, extras = work.assignment, _extras(work.assignment, notebook)
    marks = {notebook.cells[place].slot: mark for place, mark in outcome.marks.items()}
    result = Result(
        work.conditions,
        notes=notebook.notes + outcome.notes,
        concerns=notebook.concerns + outcome.concerns,
    )
    scores: dict[str, float | None] = {}
    for exercise in assignment.exercises:
        tests = [marks[i] for i in exercise.tests]
        result.answers[exercise.name] = answer = _answer(exercise, assignment, notebook, tests)
        pictures, remarks = extras.pictures.get(exercise.name), extras.remarks.get(exercise.name)
        answer.has_extras = bool(pictures or remarks)
        # A note that is added below an answer does not make it another answer.
        shown = [pictures, None if answer.text else remarks]
        answer.extras = digest(json.dumps(shown, default=vars))[:16] if any(shown) else ""
        scores |= {assignment.slots[i].grade_id: marks[i].points for i in exercise.tests}
        if exercise.manual:
            is_task = assignment.slots[exercise.slot].role == "task"
            scores[exercise.name] = None if answer.text or answer.extras or is_task else 0
    # The file cannot show all that its kernel held, such as a cell that was run and then deleted.
    failed = [
        n for n, answer in result.answers.items() if answer.status not in ("passed", "manual")
    ]
    if lost := [name for name in failed if name in notebook.ticked]:
        result.concerns.append(Message("repair.ticked_but_lost", (", ".join(lost),)))
    notes, concerns = work.attempt.notes + result.notes, work.attempt.concerns + result.concerns
    marked = marked_notebook(assignment, notebook, outcome, notes, concerns)
    _save(course, work, marked, result, scores, extras)


def record_problem(course: Course, work: Work, problem: Message) -> None:
    """No marks, and an empty notebook in which a person can give them."""
    assignment = work.assignment
    answers = {e.name: Answer(Terms.of(e, assignment)) for e in assignment.exercises}
    notes = [Message("term.not_graded"), problem]
    marked = marked_notebook(assignment, repair([], assignment), Outcome(), notes)
    _save(course, work, marked, Result(work.conditions, answers, problem=problem), {}, Extras())


def record_failure(course: Course, work: Work, problem: Message) -> None:
    """The grader failed, so it is to try again."""
    with database.transaction(course.database) as db:
        if gradebook.save_failure(db, work.student_id, work.assignment.name, problem):
            return
    record_problem(course, replace(work, conditions=replace(work.conditions, failed=True)), problem)


def _save(
    course: Course,
    work: Work,
    marked: str,
    result: Result,
    scores: dict[str, float | None],
    extras: Extras,
) -> None:
    who = work.student_id, work.assignment.name
    # The notebook comes first: a result in the gradebook promises that it is there.
    write_whole(course.notebook_path("autograded", work.student_id, work.assignment), marked)
    with database.transaction(course.database) as db:
        gradebook.save(db, *who, result, scores, work.cause)
        database.put(db, "extras", extras if extras.pictures or extras.remarks else None, *who)


def _extras(assignment: Assignment, notebook: Repaired) -> Extras:
    # A task has no answer cell: its work is whatever the student added.
    added = [
        Remark(
            f"```python\n{cell.source}\n```" if cell.role == "extra" else cell.source, cell.pictures
        )
        for cell in notebook.cells
        if cell.role in ("extra", "remark")
    ]
    tasks = [slot.grade_id for slot in assignment.slots if slot.role == "task" and added]
    return Extras(notebook.pictures, {**notebook.remarks, **dict.fromkeys(tasks, added)})


def _answer(
    exercise: Exercise, assignment: Assignment, notebook: Repaired, tests: list[Mark]
) -> Answer:
    answer = Answer(Terms.of(exercise, assignment), notebook.answers.get(exercise.name, ""))
    if worst := next((mark for mark in tests if mark.status != "passed"), None):
        answer.status, answer.hint, answer.diagnosis = worst.status, worst.hint, worst.diagnosis
    elif exercise.manual or not tests:
        answer.status = "manual"
        if not answer.text and exercise.name not in notebook.remarks:
            answer.hint = (Message("term.not_answered"),)
    else:
        answer.status = "passed"
    # A student may have found the task elsewhere, and done it in a cell of their own.
    done = answer.status == "passed" or (answer.status == "manual" and not answer.hint)
    if exercise.name in notebook.absent and not done:
        answer.absent, answer.hint, answer.diagnosis = True, (Message("term.absent"),), None
    return answer
