"""The class in a few lines of the terminal."""

import re
from collections.abc import Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from logreg_grader.report.overview import Overview, points_text

_MOST_LINES = 12


def say(console: Console, text: str, style: str = "") -> None:
    """Names come from students, so they are neither markup nor escape codes."""
    text = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "?", text)
    console.print(text, style=style, markup=False, highlight=False, emoji=False, soft_wrap=True)


def say_list(console: Console, title: str, lines: Sequence[str], most: int | None = None) -> None:
    if lines:
        say(console, f"\n{title}", "bold")
        for line in lines[:most]:
            say(console, f"  {line}")
        if most and len(lines) > most:
            say(console, f"  ... and {len(lines) - most} more, in the report")


def show_class(console: Console, overview: Overview, root: Path) -> None:
    table = Table("Notebook", box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in ("Graded", "Not graded", "Lowest", "Median", "Highest", "To mark"):
        table.add_column(heading, justify="right")
    for notebook in overview.notebooks:
        totals = notebook.totals
        spread = map(points_text, (min(totals), notebook.median, max(totals))) if totals else "---"
        counts = str(len(totals)), str(notebook.not_graded)
        table.add_row(notebook.assignment.name, *counts, *spread, str(notebook.awaiting))
    console.print()
    console.print(table)
    if awaiting := sum(notebook.awaiting for notebook in overview.notebooks):
        say(
            console,
            f"\nThese marks are not final: {awaiting} written answers await the formgrader.",
        )
    for title, lines in [
        (
            "Needs attention",
            [f"{r.student.id}, {n}: {t}" for r in overview.attention for n, t in r.concerns],
        ),
        ("Repairs", [f"{r.student.id}, {n}: {t}" for r in overview.rows for n, t in r.repairs]),
        ("Files that were not graded", overview.other_files),
    ]:
        say_list(console, title, lines, _MOST_LINES)
    files = [f"{root / name}" for name in ("report.html", "feedback", "grades.csv", "marks.csv")]
    say_list(console, "Results", files)
