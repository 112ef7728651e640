"""The notebook that the formgrader opens. It is built from ours, with the student's work as text."""

import html
import json
from collections.abc import Sequence
from typing import Any

from logreg_grader.assignment import Assignment
from logreg_grader.judge.job import Outcome
from logreg_grader.repair.rebuild import Placed
from logreg_grader.wording import words

# Marks a cell that students must not get back.
MARKER_ONLY = "marker-only"


def marked_notebook(
    assignment: Assignment, cells: Sequence[Placed], outcome: Outcome, notes: Sequence[str]
) -> str:
    written = []
    if notes:
        heading = "**Notes from the grader**\n\n"
        written.append(_markdown("grader-notes", heading + _as_text("\n".join(notes))))
    for place, cell in enumerate(cells):
        slot = None if cell.slot is None else assignment.slots[cell.slot]
        if cell.slot is not None:
            built = {**assignment.released.cells[cell.slot], "source": cell.source}
        elif cell.role == "extra":
            built = {
                **_markdown(f"extra-{place}", cell.source),
                "cell_type": "code",
                "execution_count": None,
            }
        else:
            built = _markdown(f"remark-{place}", cell.source)
        if cell.role in ("written", "remark"):
            built["source"] = _as_text(cell.source)
        if built["cell_type"] == "code":
            text = outcome.outputs.get(place, "")
            if mark := outcome.marks.get(place):
                text = f"{mark.status}: {words(*mark.hint)}" if mark.hint else mark.status
            built["outputs"] = [{"output_type": "stream", "name": "stdout", "text": text}] * bool(
                text
            )
        written.append(built)
        if slot and slot.role in ("written", "task") and slot.source != slot.released:
            written.append(_markdown(f"scheme-{place}", slot.source, MARKER_ONLY))
    return json.dumps({**assignment.released, "cells": written})


def _markdown(cell_id: str, source: str, *tags: str) -> dict[str, Any]:
    return {
        "cell_type": "markdown",
        "id": cell_id,
        "metadata": {"tags": list(tags)},
        "source": source,
    }


def _as_text(text: str) -> str:
    """The formgrader renders Markdown without sanitising it. On one line, in <pre>, this stays text."""
    escaped = "&#10;".join(html.escape(text).splitlines())
    return (
        f'<pre style="white-space:pre-wrap;word-break:normal;font-family:inherit">{escaped}</pre>'
    )
