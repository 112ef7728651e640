"""`logreg join`."""

import gc
from typing import Annotated

import typer
from rich.console import Console

from logreg_grader.commands import CourseOption


def join(
    student: Annotated[str, typer.Argument(help="The id that stays.")],
    others: Annotated[list[str], typer.Argument(help="Other ids of the same person.")],
    course: CourseOption,
) -> None:
    """Make one student of entries that have no id in common. This cannot be undone."""
    from logreg_grader.course import open_course
    from logreg_grader.report.changes import show_changes
    from logreg_grader.report.publish import publish
    from logreg_grader.report.terminal import say
    from logreg_grader.store import database, history
    from logreg_grader.store.joining import save_roster
    from logreg_grader.store.roster import Roster, members

    gc.enable()
    console = Console()
    with open_course(course, create=False) as opened:
        opened.require_graded_sources()
        roster, start = Roster(opened.read(members)), opened.read(history.length)
        kept = roster.require(student)
        for other in others:
            roster.join(kept, roster.require(other))
        with database.transaction(opened.database) as db:
            save_roster(db, opened.root, roster)
        publish(opened)
        say(console, f"{kept} now has the work of {', '.join(others)}.")
        show_changes(console, opened, start)
