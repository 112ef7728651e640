"""`logreg handout`."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer

from logreg_grader.errors import Refusal
from logreg_grader.judge.pool import JudgePool
from logreg_grader.sandbox import confine


def handout(
    file: Annotated[Path, typer.Argument(metavar="FILE.zip", help="The zip to write.")],
    course: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Use this course's notebooks. It is made on first use."),
    ] = None,
) -> None:
    """Write what students get: notebooks, labkit, data, environment and a read-me."""
    from logreg_grader.authoring.handout import write_handout
    from logreg_grader.authoring.validate import changed, validate
    from logreg_grader.bundled_files import SOURCES
    from logreg_grader.course import Course, open_course
    from logreg_grader.sandbox.visible import visible_files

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
            with closing(JudgePool(trusted=confine.obstacle() is not None)) as pool:
                validate(assignment, pool, opened.limits(), visible_files([opened.root]))
        write_handout(file, opened.assignments)
    print(f"Wrote {file}, with {len(opened.assignments)} notebooks and no solutions.")
