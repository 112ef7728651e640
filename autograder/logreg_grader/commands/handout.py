"""`logreg handout`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from logreg_grader.commands import NotebookOption
from logreg_grader.errors import Refusal


def handout(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="NAME.ipynb for one self-contained notebook, or NAME.zip."
        ),
    ],
    notebook: NotebookOption = None,
    course: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Use this course's notebooks. It is made on first use."),
    ] = None,
) -> None:
    """Write what students get: one notebook that runs anywhere, or a zip with an environment."""
    from logreg_grader.authoring.handout import handout_zip
    from logreg_grader.authoring.one_file import one_file, require_replaceable
    from logreg_grader.authoring.validate import prepare_handout
    from logreg_grader.bundled_files import SOURCES
    from logreg_grader.course import Course, open_course
    from logreg_grader.files import write_whole

    if file.suffix.lower() not in (".zip", ".ipynb"):
        raise Refusal(f"A handout's name ends in .ipynb or .zip, unlike {file}.")
    single = file.suffix.lower() == ".ipynb"
    if single:
        require_replaceable(file)
    with ExitStack() as stack:
        opened = (
            stack.enter_context(open_course(course, create=True))
            if course
            else Course(SOURCES.parent)
        )
        chosen = opened.sources.named(notebook or ["all"])
        if single and len(chosen) != 1:
            choices = " or ".join(f"--notebook {assignment.name}" for assignment in chosen)
            raise Refusal(f"{file} can hold one notebook. Say which: {choices}.")
        prepare_handout(chosen, opened.root, opened.limits())
        write_whole(file, one_file(chosen[0]) if single else handout_zip(chosen))
    print(f"Wrote {file}, with {', '.join(a.name for a in chosen)} and no solutions.")
    for assignment in chosen:
        if assignment.data_files:
            print(f"{assignment.name} comes with {', '.join(assignment.data_files)}.")
