"""One module a command. Heavy imports wait until a command runs, so that help is instant."""

from pathlib import Path
from typing import Annotated

import typer

CourseOption = Annotated[Path, typer.Option("--course", metavar="DIR", help="The course folder.")]
NotebookOption = Annotated[
    list[str] | None,
    typer.Option(
        "--notebook", metavar="NAME", help="A notebook's name, or 'all'. May be repeated."
    ),
]
