"""Which group's work a student has their marks from, and the history of that."""

from collections import defaultdict
from collections.abc import Mapping

from sqlalchemy import Connection, Engine

from logreg_grader.model import Message
from logreg_grader.store import database, history
from logreg_grader.store.joining import take_manual_marks
from logreg_grader.store.roster import Member, members
from logreg_grader.store.submissions import Submission, submission, submissions

_OWN_WORK, _OTHER_GROUP = Message("term.cause_own_work"), Message("term.cause_group")


def group_work(
    db: Connection, everyone: Mapping[str, Member]
) -> defaultdict[str, dict[str, Submission]]:
    """By student and notebook. A student's own work counts before it."""
    shared: defaultdict[str, dict[str, Submission]] = defaultdict(dict)
    for name, member in everyone.items():
        for stored in submissions(db, name) if member.group else []:
            for student_id in member.group.get(stored.notebook, member.group[""]):
                shared[student_id][stored.notebook] = stored
    return shared


def follow_groups(engine: Engine) -> None:
    """A student's marks change with the work that they come from, though no row of marks does."""
    with engine.connect() as db:
        everyone = members(db)
    if not any(member.group for member in everyone.values()):
        return
    with database.transaction(engine) as db:
        shared = group_work(db, everyone)
        for student_id in everyone:
            own = {stored.notebook: stored for stored in submissions(db, student_id)}
            work = shared[student_id] | own
            for notebook, group in (database.get(db, "groups", student_id) or {}).items():
                now = work.get(notebook)
                if now and now.student_id == group:
                    continue
                if before := submission(db, group, notebook):
                    _follow(db, student_id, before, now)
            groups = {n: stored.student_id for n, stored in work.items() if n not in own}
            database.put(db, "groups", groups or None, student_id)


def _follow(db: Connection, student_id: str, before: Submission, now: Submission | None) -> None:
    if now and now.student_id == student_id:
        take_manual_marks(db, now, before)
        now.result.points = before.result.points
        history.follow_again(db, now, _OWN_WORK)
    else:
        who, points = (student_id, before.notebook), now.points() if now else {}
        history.add_differences(db, who, before.result, points, _OTHER_GROUP)
