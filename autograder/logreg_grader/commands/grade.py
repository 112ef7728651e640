"""`logreg grade`."""

import gc
import shlex
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from logreg_grader.commands import CourseOption, NotebookOption
from logreg_grader.errors import Doubt, Refusal
from logreg_grader.judge.pool import JudgePool
from logreg_grader.platforms import PlatformName

TrustedOption = Annotated[
    bool, typer.Option("--trusted", help="Run student code unconfined, with all your own rights.")
]


def grade(
    submissions: Annotated[
        Path,
        typer.Argument(help="A platform's download, or a folder with one subfolder a student."),
    ],
    course: CourseOption,
    notebook: NotebookOption = None,
    platform: Annotated[
        PlatformName | None, typer.Option(help="What wrote the download, if that is in doubt.")
    ] = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="The platform's sheet of the class.")
    ] = None,
    trusted: TrustedOption = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Notebooks at a time. Default: one a core, up to 8.")
    ] = None,
    seconds: Annotated[float | None, typer.Option(help="Time for one cell or test.")] = None,
    memory_mb: Annotated[int | None, typer.Option(help="Memory for one notebook.")] = None,
    disk_mb: Annotated[int | None, typer.Option(help="Files that one notebook may write.")] = None,
    output_kb: Annotated[int | None, typer.Option(help="Output that is kept of one cell.")] = None,
) -> None:
    """Grade a delivery into a course, which is made on first use."""
    with ExitStack() as stack:
        # First of all, so that the judges' libraries load while ours do.
        pool = stack.enter_context(closing(JudgePool(trusted, jobs)))

        from logreg_grader.run import Request, grade_delivery

        gc.freeze()
        gc.enable()
        caps = {"seconds": seconds, "memory_mb": memory_mb, "disk_mb": disk_mb}
        request = Request(
            submissions, course, notebook or [], platform, roster, caps | {"output_kb": output_kb}
        )
        try:
            grade_delivery(request, pool, Console())
        except Doubt as doubt:
            raise Refusal(_ways_out(doubt)) from None


def _ways_out(doubt: Doubt) -> str:
    """The command as it was typed, once for each notebook that it may be for."""
    typed = sys.argv[1:]
    named = [
        before == "--notebook" or word.startswith("--notebook")
        for before, word in zip(["", *typed], typed, strict=False)
    ]
    command = shlex.join(["logreg", *(w for w, drop in zip(typed, named, strict=True) if not drop)])
    counts = sorted(doubt.counts.items(), key=lambda item: (-item[1], item[0]))
    found = ", ".join(f"{name} from {count}" for name, count in counts if count)
    lines = [f"{doubt} Nothing was changed.", *([f"Students' work: {found}."] if found else [])]
    lines.append("Say which with one of these. For several notebooks, repeat the option.")
    lines += [f"  {command} --notebook {shlex.quote(name)}" for name, _ in counts]
    return "\n".join(lines)
