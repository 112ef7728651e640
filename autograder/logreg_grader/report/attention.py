"""Which students an instructor should look at, and why."""

from collections import defaultdict
from typing import NamedTuple

from logreg_grader.model import Message
from logreg_grader.report.text import number
from logreg_grader.store.marks import NotebookMarks, StudentMarks

# The most pressing first. wording/report.toml has a heading and a next step for each.
REASONS = ("not_graded", "no_points", "missing", "notes", "under_half")


class Note(NamedTuple):
    notebook: str
    message: Message


def reasons(marks: StudentMarks) -> dict[str, list[Note]]:
    found = defaultdict(list)
    for name in marks.missing:
        found["missing"].append(Note(name, Message("report.not_handed_in")))
    for notebook in marks.notebooks.values():
        for concern in notebook.concerns:
            found["not_graded" if notebook.not_graded else "notes"].append(
                Note(notebook.name, concern)
            )
        if reason := _low_mark(notebook):
            decided = notebook.max_points - notebook.awaiting
            score = Message("report.score", (number(notebook.points), number(decided)))
            found[reason].append(Note(notebook.name, score))
    return dict(found)


def _low_mark(notebook: NotebookMarks) -> str | None:
    """Judged by what has been marked so far."""
    if notebook.not_graded or 2 * notebook.points >= notebook.max_points - notebook.awaiting:
        return None
    return "under_half" if notebook.points else "no_points"
