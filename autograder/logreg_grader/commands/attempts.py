"""`logreg attempts`."""

import gc
from contextlib import closing
from typing import Annotated

import typer
from rich.console import Console

from logreg_grader.commands import CourseOption, NotebookOption
from logreg_grader.commands.grade import TrustedOption
from logreg_grader.errors import Refusal
from logreg_grader.judge.pool import JudgePool


def attempts(
    student: Annotated[str, typer.Argument(help="A student's id, here or on the platform.")],
    course: CourseOption,
    notebook: NotebookOption = None,
    use: Annotated[
        int | None, typer.Option(min=1, metavar="NUMBER", help="Make this attempt count.")
    ] = None,
    trusted: TrustedOption = False,
) -> None:
    """List what a student has handed in, or choose the attempt that counts."""
    from logreg_grader.course import open_course
    from logreg_grader.grading import Grading
    from logreg_grader.report.changes import show_changes
    from logreg_grader.report.publish import publish
    from logreg_grader.report.terminal import say_list
    from logreg_grader.store import history
    from logreg_grader.store.attempts import all_attempts
    from logreg_grader.store.roster import Roster, members
    from logreg_grader.wording import words

    gc.enable()
    console = Console()
    with open_course(course, create=False) as opened:
        student_id = Roster(opened.read(members)).require(student)
        wanted = [assignment.name for assignment in opened.sources.named(notebook or [])]
        found = {
            name: each
            for (owner, name), each in opened.read(all_attempts).items()
            if owner == student_id and name in (wanted or [name])
        }
        if not found:
            raise Refusal(f"{student_id} has handed in no {' or '.join(wanted) or 'notebook'}.")
        if use and len(found) > 1:
            raise Refusal(f"Say which: {' or '.join(f'--notebook {name}' for name in found)}.")
        start = opened.read(history.length)
        for name, each in found.items():
            if use:
                with closing(JudgePool(trusted, 1)) as pool:
                    Grading(opened, pool, opened.limits()).choose(student_id, name, each, use - 1)
                publish(opened)
            lines = []
            for place, attempt in enumerate(each.all):
                facts = [
                    attempt.path,
                    attempt.download and f"in {attempt.download}",
                    f"{attempt.received[:19]} UTC" if attempt.received else "",
                ]
                if attempt.problem:
                    facts.append(words(attempt.problem))
                elif attempt.answers is not None:
                    facts.append(f"{attempt.answers} answers")
                lines.append(
                    f"{place + 1}{' (counts)' if place == each.place else ''}: "
                    + ", ".join(filter(None, facts))
                )
                if not attempt.problem:
                    lines.append(f"     {attempt.file(course)}")
            say_list(console, f"{student_id}, {name}", lines)
        show_changes(console, opened, start)
