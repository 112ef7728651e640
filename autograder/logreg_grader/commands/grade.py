"""`logreg grade`."""

import gc
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from logreg_grader.commands import CourseOption
from logreg_grader.judge.pool import JudgePool


def grade(
    submissions: Annotated[
        Path,
        typer.Argument(help="A folder with one subfolder a student, or a Canvas or Moodle zip."),
    ],
    course: CourseOption,
    trusted: Annotated[
        bool,
        typer.Option("--trusted", help="Run student code unconfined, with all your own rights."),
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Notebooks at a time. Default: one a core, up to 8.")
    ] = None,
    seconds: Annotated[float | None, typer.Option(help="Time for one cell or test.")] = None,
    memory_mb: Annotated[int | None, typer.Option(help="Memory for one notebook.")] = None,
    disk_mb: Annotated[int | None, typer.Option(help="Files that one notebook may write.")] = None,
    output_kb: Annotated[int | None, typer.Option(help="Output that is kept of one cell.")] = None,
) -> None:
    """Grade a class into a course, which is made on first use."""
    with ExitStack() as stack:
        # First of all, so that the judges' libraries load while ours do.
        pool = stack.enter_context(closing(JudgePool(trusted, jobs)))

        from rich.progress import Progress

        from logreg_grader.course import open_course
        from logreg_grader.grading import Grading
        from logreg_grader.platforms.download import read_roll
        from logreg_grader.report.publish import publish
        from logreg_grader.report.terminal import show_class

        gc.freeze()
        gc.enable()
        source, console = submissions.resolve(), Console()
        roll = read_roll(source, course.resolve(), stack)
        opened = stack.enter_context(open_course(course, create=True))
        limits = opened.limits(
            seconds=seconds, memory_mb=memory_mb, disk_mb=disk_mb, output_kb=output_kb
        )
        with Progress(console=console, transient=True, refresh_per_second=4) as progress:
            bar = progress.add_task(
                f"Grading {len(roll.uploads)} students", total=len(roll.uploads)
            )
            grading = Grading(opened, pool, limits, [source])
            tally = grading.grade_class(roll, source, lambda: progress.advance(bar))
        print(
            f"{len(roll.uploads)} students: {tally.graded} notebooks graded, {tally.unchanged} "
            f"unchanged."
        )
        show_class(console, publish(opened), course)
