"""Which notebooks a grade sheet is for."""

from collections.abc import Sequence

from sqlalchemy import Connection

from logreg_grader.errors import Refusal
from logreg_grader.model import Student
from logreg_grader.platforms.registry import has_stable_id
from logreg_grader.platforms.sheet import Sheet
from logreg_grader.store.attempts import all_attempts
from logreg_grader.store.deliveries import deliveries, due_notebooks
from logreg_grader.store.roster import Roster, members


def notebooks_for(db: Connection, sheet: Sheet, wanted: Sequence[str]) -> list[str]:
    """Stores nothing, so that another class's sheet never reaches the roster."""
    roster = Roster(members(db))
    in_sheet = set(roster.enrol(sheet))
    handed_in, here, elsewhere = set[str](), set[str](), set[str]()
    for (student_id, name), attempts in all_attempts(db).items():
        if roster.id_of(student_id) in in_sheet:
            handed_in.add(name)
        if (origin := attempts.origin) and origin.platform == sheet.platform:
            account = Student(student_id, origin.name, origin.platform, origin.user_id)
            # An id that belongs to one assignment shows which assignment the sheet is of.
            if not has_stable_id(account):
                (here if sheet.people_of(account) else elsewhere).add(name)
    if not handed_in | here:
        raise Refusal(
            f"No id in this {sheet.platform.title()} sheet belongs to a graded student. Does it come "
            "from the same assignment as the download? Anonymous Canvas downloads hold no ids."
        )
    due = list(due_notebooks(db))
    if wanted:
        return _named(due, wanted)
    evident = here or handed_in - elsewhere
    if not evident or not any(evident <= delivery for delivery in deliveries(db)):
        raise Refusal(
            f"These students have marks for {', '.join(sorted(handed_in | here))}. Say which this "
            "sheet is for: --notebook NAME, once for each, or --notebook all."
        )
    return sorted(evident)


def _named(due: Sequence[str], wanted: Sequence[str]) -> list[str]:
    for name in wanted:
        if name not in [*due, "all"]:
            raise Refusal(
                f"No notebook {name} has been due in this course. Choose from: {', '.join(due)}, all."
            )
    return [name for name in due if name in wanted or "all" in wanted]
