"""Writing one student's marks into the gradebook, without losing what a person gave."""

from collections.abc import Mapping
from dataclasses import replace

from sqlalchemy import Connection, bindparam, update

from logreg_grader.model import Message
from logreg_grader.store import absences, database, history
from logreg_grader.store.nbgrader_internals import GRADES
from logreg_grader.store.result import Result, SetAside
from logreg_grader.store.submissions import Submission, add_cells, submission

_UPDATE = update(GRADES).where(GRADES.c.id == bindparam("row"))


def save(
    db: Connection,
    student_id: str,
    notebook: str,
    result: Result,
    scores: Mapping[str, float | None],
    file_cause: Message,
) -> None:
    """`scores` go by cell, with None for one that needs a person. `file_cause` explains a new file."""
    stored = submission(db, student_id, notebook)
    if stored is None:
        # nbgrader removed the student while we graded.
        return
    history.follow(db, stored, history.OUTSIDE)
    before = stored.result
    decisions = replace(before.decisions, reviews=stored.reviews())
    result = replace(result, decisions=decisions, points=before.points, penalty=before.penalty)
    add_cells(db, stored)
    stored = replace(history.reread(db, stored), result=result)
    scores = {**scores, **absences.scores(result, scores)}
    manual = {cell: [row.manual_score, row.extra_credit] for cell, row in stored.grades.items()}
    for name in result.answers.keys() & before.answers:
        _carry_manual_marks(name, before, stored, scores, manual)
    rows = [
        {
            "row": stored.grades[cell].id,
            "auto_score": scores.get(cell),
            "manual_score": score,
            "extra_credit": extra,
            "needs_manual_grade": cell in decisions.reviews
            or (score is None and scores.get(cell) is None),
        }
        for cell, (score, extra) in manual.items()
    ]
    if rows:
        db.execute(_UPDATE, rows)
    if before.answers:
        names = {**before.answers, **result.answers}
        causes = {name: _cause(name, before, result, file_cause) for name in names}
        history.follow_again(db, stored, file_cause, causes=causes)
    else:
        # A first mark changes none.
        result.points = replace(history.reread(db, stored), result=result).points()
        database.put(db, "result", result, student_id, notebook)


def save_failure(db: Connection, student_id: str, notebook: str, reason: Message) -> bool:
    """Earlier marks stay, but do not count until a run succeeds. False if there are none."""
    stored = submission(db, student_id, notebook)
    if stored is None or not stored.result.answers:
        return False
    history.follow(db, stored, history.OUTSIDE)
    stored.result.problem = reason
    stored.result.conditions = replace(stored.result.conditions, failed=True)
    history.follow_again(db, stored, Message("term.cause_failure"))
    return True


def set_aside(stored: Submission, exercise: str) -> SetAside:
    answer = stored.result.answers[exercise]
    marks = {cell: [r.manual_score, r.extra_credit] for cell, r in stored.rows(exercise).items()}
    return SetAside(exercise, answer.key, answer.terms, marks)


def _carry_manual_marks(
    name: str,
    before: Result,
    stored: Submission,
    scores: Mapping[str, float | None],
    manual: dict[str, list[float | None]],
) -> None:
    """A manual mark belongs to the answer that it was given to, and comes back if that answer does."""
    result, decisions = stored.result, stored.result.decisions
    old, new = before.answers[name], result.answers[name]
    cells = new.terms.cells
    if before.conditions.file != result.conditions.file and old.key != new.key:
        if stored.marked_by_hand(name):
            # A review that was still open is due again when the mark comes back.
            terms = replace(old.terms, tests="") if stored.in_review(name) else old.terms
            decisions.set_aside.append(replace(set_aside(stored, name), key=old.key, terms=terms))
        back = next(
            (s for s in decisions.set_aside if (s.exercise, s.key) == (name, new.key)), None
        )
        if back:
            decisions.set_aside.remove(back)
        for cell in cells:
            manual[cell] = (back.marks if back else {}).get(cell, [None, None])
            decisions.reviews.pop(cell, None)
        in_doubt = back is not None and back.terms != new.terms
    else:
        # Shared checks, data or an upgrade may give the same answer another score.
        rescored = any(
            stored.grades[cell].auto_score not in (None, scores.get(cell))
            for cell in cells.keys() - {name}
        )
        in_doubt = rescored or old.terms != new.terms or old.text.split() != new.text.split()
    if in_doubt:
        decisions.reviews |= {c: score for c in cells if (score := manual[c][0]) is not None}


def _cause(name: str, before: Result, result: Result, file_cause: Message) -> Message:
    was, now = before.conditions, result.conditions
    old, new = before.answers.get(name), result.answers.get(name)
    if was.file != now.file and not (old and new and old.key == new.key and old.terms != new.terms):
        return file_cause
    if not (old and new) or old.terms.cells != new.terms.cells:
        return Message("term.cause_points")
    if old.terms != new.terms:
        return Message("term.cause_test")
    if was.failed:
        return Message("term.cause_retry")
    if was.source != now.source:
        return Message("term.cause_test")
    if was.engine != now.engine:
        return Message("term.cause_upgrade")
    return Message("term.cause_limits" if was.limits != now.limits else "term.cause_retry")
