"""`logreg export`."""

import gc
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from logreg_grader.commands import CourseOption
from logreg_grader.errors import Refusal


def export(
    course: CourseOption,
    sheet: Annotated[
        Path | None,
        typer.Option(metavar="FILE.csv", help="A Canvas grade sheet or Moodle worksheet to fill."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.csv", help="Where the filled copy goes. Default: DIR/upload.csv."
        ),
    ] = None,
    notebook: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A notebook that counts, or 'all'. May be repeated."),
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The column to fill, if there are several.")
    ] = None,
    out_of: Annotated[
        float | None, typer.Option(min=0.01, help="The maximum, if the sheet gives none.")
    ] = None,
    provisional: Annotated[
        bool, typer.Option("--provisional", help="Also fill totals that still await marking.")
    ] = False,
) -> None:
    """Rewrite the reports from the gradebook, manual marks included, and fill a platform's sheet."""
    from logreg_grader.course import open_course
    from logreg_grader.files import write_whole
    from logreg_grader.platforms.registry import read_sheet
    from logreg_grader.report.publish import publish
    from logreg_grader.report.terminal import say, say_list, show_class
    from logreg_grader.report.upload import fill

    gc.enable()
    console, target = Console(), output or course / "upload.csv"
    if sheet and sheet.resolve() == target.resolve():
        raise Refusal(f"The filled copy would replace {sheet}. Give another name with --output.")
    blank = read_sheet(sheet) if sheet else None
    with open_course(course, create=False) as opened:
        opened.require_graded_sources()
        overview = publish(opened)
        if blank is None:
            show_class(console, overview, course)
            return
        chosen = blank.column(column, out_of)
        filling = fill(blank, chosen, opened, notebook or [], provisional)
        write_whole(target, blank.table.to_bytes())
    say(
        console,
        f"Filled {filling.filled} of {len(blank.people)} rows of {chosen.title}: "
        f"{' + '.join(filling.notebooks)}, scaled from {filling.max_points:g} to {chosen.maximum:g}.",
    )
    for reason, people in filling.lists.items():
        say_list(console, reason, people)
    say(console, f"\nUpload {target}")
