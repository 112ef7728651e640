"""The `logreg` command line."""

import gc
import sys
from typing import Annotated

import typer

from logreg_grader.commands import absent, attempts, export, grade, handout, join, mark
from logreg_grader.errors import Refusal

app = typer.Typer(
    help="Hand out, grade, mark and export the logistic regression lab.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"logreg {version('logreg-lab')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


app.command()(handout.handout)
app.command()(grade.grade)
app.command()(mark.mark)
app.command()(export.export)
app.command()(attempts.attempts)
app.command()(absent.absent)
app.command()(join.join)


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
