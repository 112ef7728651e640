"""The `logreg` command. Heavy imports wait until a command needs them, so that help is instant."""

import gc
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from logreg_grader.errors import Refusal
from logreg_grader.judge.panel import Panel
from logreg_grader.run import confine

app = typer.Typer(
    help="Hand out, grade and export the logistic regression lab.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)

CourseOption = Annotated[Path, typer.Option("--course", metavar="DIR", help="The course folder.")]


@app.command()
def handout(
    file: Annotated[Path, typer.Argument(metavar="FILE.zip", help="The zip to write.")],
    course: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Use this course's notebooks. It is made on first use."),
    ] = None,
) -> None:
    """Write what students get: notebooks, labkit, data, environment and a read-me."""
    from logreg_grader.bundled_files import SOURCES
    from logreg_grader.course import Course, open_course
    from logreg_grader.handout import write_handout
    from logreg_grader.rehearsal import changed, rehearse
    from logreg_grader.run.visible import visible_files

    if file.suffix.lower() != ".zip":
        raise Refusal(f"The handout is a zip file, so its name must end in .zip, unlike {file}.")
    with ExitStack() as stack:
        opened = (
            stack.enter_context(open_course(course, create=True))
            if course
            else Course(SOURCES.parent)
        )
        for assignment in changed(opened.assignments):
            # Only the instructor's own code runs here.
            with closing(Panel(trusted=confine.obstacle() is not None)) as panel:
                rehearse(assignment, panel, opened.limits(), visible_files([opened.root]))
        write_handout(file, opened.assignments)
    print(f"Wrote {file}, with {len(opened.assignments)} notebooks and no solutions.")


@app.command()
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
        panel = stack.enter_context(closing(Panel(trusted, jobs)))

        from rich.progress import Progress

        from logreg_grader.collect.students import read_roll
        from logreg_grader.course import open_course
        from logreg_grader.grading import Grading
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
            grading = Grading(opened, panel, limits, [source])
            tally = grading.grade_class(roll, source, lambda: progress.advance(bar))
        print(
            f"{len(roll.uploads)} students: {tally.graded} notebooks graded, {tally.unchanged} "
            f"unchanged. Their own code took {tally.student_seconds:.1f} s of processor time."
        )
        show_class(console, publish(opened), course)


@app.command()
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
    from logreg_grader.report.publish import publish
    from logreg_grader.report.sheet import Sheet
    from logreg_grader.report.terminal import say, say_list, show_class
    from logreg_grader.report.upload import fill

    gc.enable()
    console, target = Console(), output or course / "upload.csv"
    if sheet and sheet.resolve() == target.resolve():
        raise Refusal(f"The filled copy would replace {sheet}. Give another name with --output.")
    blank = Sheet(sheet, column, out_of) if sheet else None
    with open_course(course, create=False) as opened:
        opened.require_graded_sources()
        overview = publish(opened)
        if blank is None:
            show_class(console, overview, course)
            return
        filling = fill(blank, opened, notebook or [], provisional)
        write_whole(target, blank.to_bytes())
    say(
        console,
        f"Filled {filling.filled} of {len(blank.people)} rows of {blank.title}: "
        f"{' + '.join(filling.notebooks)}, scaled from {filling.max_points:g} to {blank.maximum:g}.",
    )
    for reason, people in filling.lists.items():
        say_list(console, reason, people)
    say(console, f"\nUpload {target}")


def main() -> None:
    # jsonschema, which nbformat imports, would spend 0.7 s on a grammar for formats that notebooks
    # do not have. It treats that package as optional.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    # Imports make many objects and no garbage.
    gc.disable()
    try:
        app()
    except (Refusal, OSError) as error:
        print(f"logreg: {error}", file=sys.stderr)
        sys.exit(1)
