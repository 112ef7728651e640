"""Which students an instructor should look at, and why."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from logreg_grader.model import Message
from logreg_grader.report.text import number
from logreg_grader.store.marks import StudentMarks

# The most pressing first. wording/report.toml has a heading and a next step for each.
REASONS = ("not_graded", "no_points", "missing", "under_half", "notes")


class Note(NamedTuple):
    notebook: str
    messages: Sequence[Message]


def reasons(marks: StudentMarks) -> dict[str, list[Note]]:
    """Each notebook comes under one reason at most."""
    found = defaultdict(list)
    for name in marks.missing:
        found["missing"].append(Note(name, [Message("report.not_handed_in")]))
    for notebook in marks.notebooks.values():
        # Judged by what has been marked so far.
        marked = notebook.max_points - notebook.awaiting
        score = Message("report.score", (number(notebook.points), number(marked)))
        if notebook.not_graded:
            found["not_graded"].append(Note(notebook.name, notebook.concerns))
        elif 2 * notebook.points < marked:
            reason = "under_half" if notebook.points else "no_points"
            found[reason].append(Note(notebook.name, [score, *notebook.concerns]))
        elif notebook.concerns:
            found["notes"].append(Note(notebook.name, notebook.concerns))
    return dict(found)
