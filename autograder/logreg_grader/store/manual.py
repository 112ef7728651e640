"""What a person who marks needs: one question's answers, and a way to give a mark."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlalchemy import Connection, update

from logreg_grader.errors import Refusal
from logreg_grader.model import Message
from logreg_grader.repair.pictures import Remark
from logreg_grader.store import database, history
from logreg_grader.store.nbgrader_internals import COMMENTS, GRADES
from logreg_grader.store.submissions import submission, submissions


@dataclass(frozen=True)
class Extras:
    """Kept apart from the result, since pictures are large and are seldom read."""

    # By written question: data URLs, by their names in the answer.
    pictures: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # By question or task: text that could not be placed, and may be its answer.
    remarks: Mapping[str, list[Remark]] = field(default_factory=dict)


@dataclass(frozen=True)
class StudentAnswer:
    student_id: str
    text: str
    # Changes when the text or its extras do.
    key: str
    # None while a person has to decide.
    points: float | None
    # What a person gave, also while it is in review.
    manual: float | None
    max_points: float
    comment: str
    in_review: bool
    absent: bool
    has_extras: bool
    # Who gave the manual mark. Empty if it came from the formgrader.
    by: str


def answers_to(
    db: Connection, notebook: str, exercise: str, student_id: str | None = None
) -> list[StudentAnswer]:
    """To a question that a person marks. A notebook that could not be graded has no answers."""
    found = []
    for stored in submissions(db, student_id, notebook, cell=exercise):
        answer, row = stored.result.answers.get(exercise), stored.grades.get(exercise)
        if answer and row and not stored.result.problem:
            in_review = stored.in_review(exercise)
            score = row.auto_score if row.manual_score is None else row.manual_score
            by, given = stored.result.decisions.markers.get(exercise, ("", None))
            found.append(
                StudentAnswer(
                    stored.student_id,
                    answer.text,
                    answer.key,
                    None if in_review else score,
                    row.manual_score,
                    answer.terms.cells.get(exercise, 0),
                    stored.comment(exercise),
                    in_review,
                    answer.absent,
                    answer.has_extras,
                    by if given == row.manual_score else "",
                )
            )
    return found


def extras(db: Connection, student_id: str, notebook: str) -> Extras:
    stored = database.get(db, "extras", student_id, notebook) or {"pictures": {}, "remarks": {}}
    remarks = {name: [Remark(**r) for r in each] for name, each in stored["remarks"].items()}
    return Extras(stored["pictures"], remarks)


def set_mark(
    db: Connection,
    student_id: str,
    notebook: str,
    cell: str,
    points: float | None,
    comment: str | None,
    cause: Message,
    by: str = "",
) -> None:
    """Ends any review of the cell. Points of None clear the mark; a comment of None is left alone."""
    stored = submission(db, student_id, notebook)
    if stored is None or cell not in stored.grades:
        raise Refusal(f"The gradebook has no {cell} in {notebook} for this student.")
    history.follow(db, stored, history.OUTSIDE)
    row = stored.grades[cell]
    unmarked = points is None and row.auto_score is None
    db.execute(
        update(GRADES).filter_by(id=row.id).values(manual_score=points, needs_manual_grade=unmarked)
    )
    if comment is not None and cell in stored.comments:
        note = update(COMMENTS).filter_by(id=stored.comments[cell].id)
        db.execute(note.values(manual_comment=comment or None))
    stored.result.decisions.reviews.pop(cell, None)
    stored.result.decisions.markers[cell] = [by, points]
    history.follow_again(db, stored, cause, by)
