"""The class, and an export, in a few lines of the terminal."""

import re
import shlex
import statistics
from collections.abc import Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from logreg_grader.model import Message
from logreg_grader.report.attention import Note
from logreg_grader.report.export import RETURN, Exported
from logreg_grader.report.overview import Overview, Row
from logreg_grader.report.text import counted, number
from logreg_grader.wording import words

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
    console.print()
    console.print(_spread(overview))
    if overview.awaiting:
        say(
            console,
            f"\nThese marks are not final: {counted(overview.awaiting, 'answer')} to mark, with "
            f"logreg mark --course {shlex.quote(str(root))}",
        )
    rows = overview.rows.values()
    attention = [
        _line(row, note)
        for reason, found in overview.attention.items()
        for row in found
        for note in row.attention[reason]
    ]
    repairs = [_line(row, note) for row in rows for note in row.repairs]
    files = [f"{who}: {words(why)}" if who else words(why) for who, why in overview.ungraded_files]
    say_list(console, "Needs attention", attention, _MOST_LINES)
    say_list(console, "Repairs", repairs, _MOST_LINES)
    say_list(console, "Files that were not graded", files, _MOST_LINES)
    results = [f"{root / name}" for name in ("report.html", "feedback", "grades.csv", "marks.csv")]
    say_list(console, "Results", results)


def show_export(console: Console, exported: Exported, target: Path) -> None:
    filling = exported.filling
    say(
        console,
        f"Filled {filling.filled} of {len(filling.sheet.people)} rows of {filling.column.title}: "
        f"{' + '.join(filling.notebooks)}, scaled from {number(filling.max_points)} to "
        f"{number(filling.column.maximum)}.",
    )
    for note in filling.sheet.notes:
        say(console, words(note))
    for reason, people in filling.lists.items():
        say_list(console, words(Message(f"export.{reason}")), people)
    say(console, f"\nUpload {target}")
    if exported.returned:
        students = counted(exported.returned, "student")
        say(console, f"Upload {target.with_name(RETURN)}, the feedback for {students}")
    elif not filling.sheet.takes_feedback:
        platform = filling.sheet.platform.title()
        say(console, f"There is no {RETURN} for {platform}. Send the pages in feedback/ yourself.")


def _spread(overview: Overview) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    table.add_column("Notebook", overflow="fold")
    for heading in ("Graded", "Not\ngraded", "Missing", "Lowest", "Median", "Highest", "To\nmark"):
        table.add_column(heading, justify="right", no_wrap=True)
    for notebook in overview.notebooks:
        counts = map(str, (len(notebook.totals), notebook.not_graded, notebook.missing))
        name = Text(notebook.outline.name)
        table.add_row(name, *counts, *_range(notebook.totals), str(notebook.awaiting))
    if len(overview.notebooks) > 1:
        name = Text(f"Term, of {number(overview.max_points)}")
        table.add_row(name, "", "", "", *_range(overview.totals), str(overview.awaiting))
    return table


def _range(totals: Sequence[float]) -> list[str]:
    return [number(f(totals)) if totals else "-" for f in (min, statistics.median, max)]


def _line(row: Row, note: Note) -> str:
    return f"{row.student.id}, {note.notebook}: {words(*note.messages)}"
