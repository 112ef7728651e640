"""`logreg absent`."""

import gc
from typing import Annotated, Literal

import typer
from rich.console import Console

from logreg_grader.commands import CourseOption, NotebookOption


def absent(
    course: CourseOption,
    give: Annotated[
        Literal["scaled", "full", "zero"] | None,
        typer.Option(help="scaled: the share that the student earned in the tested exercises."),
    ] = None,
    notebook: NotebookOption = None,
    student: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this student. May be repeated.")
    ] = None,
) -> None:
    """List the exercises that were not in students' copies, or settle what they get."""
    from logreg_grader.course import open_course
    from logreg_grader.report.changes import show_changes
    from logreg_grader.report.publish import publish
    from logreg_grader.report.terminal import say, say_list
    from logreg_grader.store import absences, database, history
    from logreg_grader.store.roster import Roster, members
    from logreg_grader.store.submissions import submissions

    gc.enable()
    console, lines = Console(), []
    with open_course(course, create=False) as opened:
        chosen = opened.sources.named(notebook) if notebook else opened.assignments
        notebooks = [assignment.name for assignment in chosen]
        opened.require_graded_sources(notebooks)
        students = set(map(Roster(opened.read(members)).require, student or []))
        start = opened.read(history.length)
        with database.transaction(opened.database) as db:
            for stored in (each for name in notebooks for each in submissions(db, notebook=name)):
                names = [name for name, answer in stored.result.answers.items() if answer.absent]
                if names and stored.student_id in (students or [stored.student_id]):
                    if give:
                        absences.settle(db, stored, names, give)
                    settled = stored.result.decisions.absences
                    listed = ", ".join(f"{n} ({settled.get(n, 'no mark')})" for n in names)
                    lines.append(f"{stored.student_id}, {stored.notebook}: {listed}")
        if give:
            publish(opened)
        say_list(console, "Not in the student's copy", lines)
        show_changes(console, opened, start)
    if not lines:
        say(console, "No exercise is absent from a student's copy.")
    elif not give:
        say(console, "\nTo settle these, add --give scaled, --give full or --give zero.")
