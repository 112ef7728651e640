"""Making one student of two that were stored apart, without losing a file, a mark or a comment."""

import shutil
from pathlib import Path

from sqlalchemy import Connection, delete, select, update

from logreg_grader.model import Message
from logreg_grader.store import database, history
from logreg_grader.store.attempts import Attempts, attempts_of, put_in_submitted, save_attempts
from logreg_grader.store.database import HISTORY, RECORDS
from logreg_grader.store.gradebook import set_aside
from logreg_grader.store.nbgrader_internals import (
    COMMENTS,
    GRADES,
    STUDENTS,
    SUBMISSIONS,
    SUBMITTED,
)
from logreg_grader.store.roster import Roster
from logreg_grader.store.submissions import Submission, remove_submission, submission, submissions

_JOINED = Message("term.cause_joined")


def save_roster(db: Connection, root: Path, roster: Roster) -> None:
    roster.save(db)
    for other in roster.joined:
        kept = roster.id_of(other)
        for stored in list(submissions(db, other)):
            _join_notebook(db, root, kept, stored)
        db.execute(update(HISTORY).filter_by(student=other).values(student=kept))
        if theirs := database.get(db, "groups", other):
            database.put(db, "groups", theirs | (database.get(db, "groups", kept) or {}), kept)
        for kind in ("student", "groups"):
            database.put(db, kind, None, other)
        db.execute(delete(STUDENTS).filter_by(id=other))
        # Files go before the commit: attempts/ holds them all, so a crash here loses none.
        for folder in (root / "superseded" / other, root / "submitted" / other):
            if folder.is_dir():
                shutil.copytree(folder, root / "superseded" / kept, dirs_exist_ok=True)
                shutil.rmtree(folder)
        shutil.rmtree(root / "autograded" / other, ignore_errors=True)
        (root / "feedback" / f"{other}.html").unlink(missing_ok=True)


def _join_notebook(db: Connection, root: Path, kept: str, theirs: Submission) -> None:
    other, name = theirs.student_id, theirs.notebook
    own, their_attempts = submission(db, kept, name), attempts_of(db, other, name)
    attempts = _together(attempts_of(db, kept, name), their_attempts)
    counting = attempts.counting
    # One whose grading did not finish has no rows to take the other's marks.
    if own is None or not (own.result.answers and theirs.result.answers):
        theirs_counts = own is None or not own.result.answers
    else:
        theirs_counts = counting is not None and counting.digest != own.result.conditions.file
    if own:
        _absorb(db, *((theirs, own) if theirs_counts else (own, theirs)))
    if theirs_counts:
        parent = select(SUBMITTED.c.assignment_id).filter_by(id=theirs.row).scalar_subquery()
        db.execute(update(SUBMISSIONS).where(SUBMISSIONS.c.id == parent).values(student_id=kept))
        _move_records(db, other, kept, name)
        if (marked := root / "autograded" / other / name).is_dir():
            shutil.copytree(marked, root / "autograded" / kept / name, dirs_exist_ok=True)
    if counting:
        put_in_submitted(root, kept, name, counting)
        save_attempts(db, kept, name, attempts)


def _together(*both: Attempts) -> Attempts:
    """The later one's attempts are added to the earlier one's, by the usual rules."""
    first, *rest = sorted(both, key=lambda a: a.counting.received if a.counting else "")
    for later in rest:
        for attempt in later.all:
            first.add(attempt, may_count=attempt is later.counting)
    return first


def take_manual_marks(db: Connection, stays: Submission, goes: Submission) -> None:
    """A manual mark goes to the same answer if that has none, and is otherwise set aside."""
    for stored in (stays, goes):
        history.follow(db, stored, history.OUTSIDE)
    aside = stays.result.decisions.set_aside
    aside += goes.result.decisions.set_aside
    for name in filter(goes.marked_by_hand, goes.result.answers):
        given, answer = set_aside(goes, name), stays.result.answers.get(name)
        same = answer and (answer.key, answer.terms) == (given.key, given.terms)
        if not same or stays.marked_by_hand(name) or goes.in_review(name):
            aside.append(given)
            continue
        for cell, (score, extra) in given.marks.items():
            row = update(GRADES).filter_by(id=stays.grades[cell].id)
            db.execute(row.values(manual_score=score, extra_credit=extra, needs_manual_grade=False))
    for cell, row in stays.comments.items():
        texts = dict.fromkeys(filter(None, [stays.comment(cell), goes.comment(cell)]))
        comment = update(COMMENTS).filter_by(id=row.id)
        db.execute(comment.values(manual_comment="\n\n".join(texts) or None))


def _absorb(db: Connection, stays: Submission, goes: Submission) -> None:
    take_manual_marks(db, stays, goes)
    history.follow_again(db, stays, _JOINED)
    # The marks of the row that goes have changed too, to those of the row that stays.
    stays = history.reread(db, stays)
    stays.result.points, stays.result.penalty = goes.result.points, goes.result.penalty
    history.follow_again(db, stays, _JOINED)
    remove_submission(db, goes)


def _move_records(db: Connection, other: str, kept: str, notebook: str) -> None:
    theirs = select(RECORDS.c.kind, RECORDS.c.body).filter_by(subject=other, assignment=notebook)
    for kind, body in db.execute(theirs).all():
        database.put(db, kind, body, kept, notebook)
        database.put(db, kind, None, other, notebook)
