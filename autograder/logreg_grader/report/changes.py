"""The marks that a command changed, in the terminal."""

from itertools import groupby

from rich.console import Console

from logreg_grader.course import Course
from logreg_grader.report.terminal import say_list
from logreg_grader.store import history
from logreg_grader.wording import words


def show_changes(console: Console, course: Course, start: int) -> None:
    """All since the history was `start` long, except what people did meanwhile."""
    changes = course.read(history.changes, start)
    changes = [change for change in changes if change.cause != history.OUTSIDE and not change.by]
    changes.sort(key=lambda change: (change.student, change.notebook))
    lines = []
    for (student, notebook), found in groupby(changes, lambda c: (c.student, c.notebook)):
        own = list(found)
        lines.append(f"{student}, {notebook}: {_step(own[0].old_total, own[-1].new_total)}")
        lines += [
            f"  {c.exercise or 'total'}: {_step(c.old, c.new)} ({words(c.cause)})" for c in own
        ]
    say_list(console, "Marks that changed", lines)


def _step(*values: float | None) -> str:
    return " -> ".join("no mark" if value is None else f"{round(value, 2):g}" for value in values)
