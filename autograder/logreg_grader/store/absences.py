"""Exercises that were not in a student's copy. They have no mark until the instructor settles them."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, update

from logreg_grader.model import Message
from logreg_grader.store import history
from logreg_grader.store.nbgrader_internals import GRADES
from logreg_grader.store.result import Result
from logreg_grader.store.submissions import Submission


def scores(result: Result, tested: Mapping[str, float | None]) -> dict[str, float | None]:
    """For the cells of absent exercises, given the automatic scores of all the cells."""
    present = {
        cell: maximum
        for name, answer in result.answers.items()
        for cell, maximum in answer.terms.cells.items()
        if not answer.absent and cell != name
    }
    earned = sum(tested.get(cell) or 0 for cell in present)
    shares = {"zero": 0, "full": 1, "scaled": earned / (sum(present.values()) or 1)}
    settled = result.decisions.absences
    return {
        cell: round(maximum * shares[settled[name]], 4) if name in settled else None
        for name, answer in result.answers.items()
        if answer.absent
        for cell, maximum in answer.terms.cells.items()
    }


def settle(db: Connection, stored: Submission, exercises: Collection[str], how: str) -> None:
    history.follow(db, stored, history.OUTSIDE)
    stored.result.decisions.absences |= dict.fromkeys(exercises, how)
    tested = {cell: row.auto_score for cell, row in stored.grades.items()}
    reviews = stored.reviews()
    for cell, score in scores(stored.result, tested).items():
        if score is not None:
            row = update(GRADES).filter_by(id=stored.grades[cell].id)
            db.execute(row.values(auto_score=score, needs_manual_grade=cell in reviews))
    history.follow_again(db, stored, Message(f"term.cause_absent_{how}"))
