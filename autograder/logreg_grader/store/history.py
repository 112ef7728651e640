"""Every change of a mark, with its cause.

A result holds the points that the history last saw. So a change that was made past us, as in the
formgrader, is found by comparing, and none can go unrecorded.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from sqlalchemy import Connection, Engine, func, insert, select

from logreg_grader.model import Message
from logreg_grader.store import database
from logreg_grader.store.database import HISTORY
from logreg_grader.store.result import Result, message
from logreg_grader.store.submissions import Submission, submission, submissions

OUTSIDE, LATE = Message("term.cause_formgrader"), Message("term.cause_late")


def now() -> str:
    return f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC"


@dataclass(frozen=True)
class Change:
    student: str
    notebook: str
    # Empty for the late penalty, whose old and new values are the notebook's totals.
    exercise: str
    old: float | None
    new: float | None
    old_total: float
    new_total: float
    cause: Message
    by: str = ""
    time: str = field(default_factory=now)


def add(db: Connection, change: Change) -> None:
    db.execute(insert(HISTORY), vars(change))


def length(db: Connection) -> int:
    return db.scalar(select(func.max(HISTORY.c.number))) or 0


def changes(db: Connection, after: int = 0, student: str | None = None) -> list[Change]:
    """Oldest first, leaving out the first `after`."""
    columns = [column for column in HISTORY.c if column.name != "number"]
    query = select(*columns).where(HISTORY.c.number > after).order_by(HISTORY.c.number)
    rows = db.execute(query if student is None else query.filter_by(student=student)).mappings()
    return [Change(**{**row, "cause": message(row["cause"])}) for row in rows]


def follow(
    db: Connection,
    stored: Submission,
    cause: Message,
    by: str = "",
    causes: Mapping[str, Message] = {},
) -> None:
    """Record how the marks differ from those last seen. `causes` has exercises with their own."""
    result, points = stored.result, stored.points()
    if cause is OUTSIDE:
        # A cell that has left the source is for the regrade to explain.
        for name in points.keys() & result.points:
            if len(stored.rows(name)) < len(result.answers[name].terms.cells):
                points[name] = result.points[name]
    if (points, stored.penalty) == (result.points, result.penalty):
        return
    who = stored.student_id, stored.notebook
    between = add_differences(db, who, result, points, cause, by, causes)
    if (after := _total(points, stored.penalty)) != between:
        add(db, Change(*who, "", between, after, between, after, LATE))
    result.points, result.penalty = points, stored.penalty
    database.put(db, "result", result, *who)


def add_differences(
    db: Connection,
    who: tuple[str, str],
    result: Result,
    points: Mapping[str, float | None],
    cause: Message,
    by: str = "",
    causes: Mapping[str, Message] = {},
) -> float:
    """From the result's points to these, for a student and notebook. Gives the new total."""
    before, after = _total(result.points, result.penalty), _total(points, result.penalty)
    for name in {**points, **result.points}:
        old, new = result.points.get(name), points.get(name)
        if old != new:
            add(db, Change(*who, name, old, new, before, after, causes.get(name, cause), by))
    return after


def follow_all(engine: Engine, notebook: str | None = None) -> None:
    """Markers are kept waiting only for those that have changed."""
    with engine.connect() as db:
        changed = [
            stored
            for stored in submissions(db, notebook=notebook)
            if (stored.points(), stored.penalty) != (stored.result.points, stored.result.penalty)
        ]
    for stored in changed:
        with database.transaction(engine) as db:
            follow(db, reread(db, stored), OUTSIDE)


def follow_again(
    db: Connection,
    stored: Submission,
    cause: Message,
    by: str = "",
    causes: Mapping[str, Message] = {},
) -> None:
    """After its rows or its result have been changed."""
    database.put(db, "result", stored.result, stored.student_id, stored.notebook)
    follow(db, reread(db, stored), cause, by, causes)


def reread(db: Connection, stored: Submission) -> Submission:
    found = submission(db, stored.student_id, stored.notebook)
    assert found
    return found


def _total(points: Mapping[str, float | None], penalty: float) -> float:
    return max(0, sum(each or 0 for each in points.values()) - penalty)
