"""`logreg export`."""

import gc
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from logreg_grader.commands import CourseOption, NotebookOption
from logreg_grader.errors import Refusal


def export(
    course: CourseOption,
    sheet: Annotated[
        Path | None,
        typer.Option(metavar="FILE.csv", help="A Canvas, Moodle or Blackboard sheet to fill."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.csv", help="Where the filled copy goes. Default: DIR/upload.csv."
        ),
    ] = None,
    notebook: NotebookOption = None,
    column: Annotated[
        str | None, typer.Option(help="The column to fill, if there are several.")
    ] = None,
    out_of: Annotated[
        float | None, typer.Option(min=0.01, help="The maximum, if the sheet gives none.")
    ] = None,
    provisional: Annotated[
        bool, typer.Option("--provisional", help="Also fill totals that still await marking.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Also replace grades that a person entered.")
    ] = False,
) -> None:
    """Rewrite the reports from the gradebook. With a sheet, write upload.csv and return.zip too."""
    from logreg_grader.course import open_course
    from logreg_grader.platforms.registry import read_sheet
    from logreg_grader.report.changes import show_changes
    from logreg_grader.report.export import RETURN, UPLOAD, export_sheet
    from logreg_grader.report.publish import publish
    from logreg_grader.report.terminal import show_class, show_export
    from logreg_grader.store import history

    gc.enable()
    console = Console()
    if sheet is None:
        if output or notebook or column or out_of or provisional or overwrite:
            raise Refusal("Those options are for filling a sheet. Name it with --sheet.")
        with open_course(course, create=False) as opened:
            opened.require_graded_sources()
            start, overview = opened.read(history.length), publish(opened)
            show_changes(console, opened, start)
        show_class(console, overview, course)
        return
    target = output or course / UPLOAD
    if sheet.resolve() == target.resolve():
        raise Refusal(f"The filled copy would replace {sheet}. Give another name with --output.")
    if target.is_dir() or target.name == RETURN:
        raise Refusal(f"--output needs the name of a CSV file, not {target}.")
    blank = read_sheet(sheet)
    chosen = blank.column(column, out_of)
    with open_course(course, create=False) as opened:
        start = opened.read(history.length)
        exported = export_sheet(
            opened,
            blank,
            chosen,
            target,
            notebook or [],
            provisional=provisional,
            overwrite=overwrite,
        )
        show_changes(console, opened, start)
    show_export(console, exported, target)
