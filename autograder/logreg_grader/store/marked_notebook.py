"""The notebook that the formgrader opens. It is built from ours, with the student's work as text."""

import html
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from logreg_grader.assignment import Assignment
from logreg_grader.judge.job import Outcome
from logreg_grader.model import Message
from logreg_grader.repair.repaired import Placed, Repaired
from logreg_grader.wording import words

# Marks a cell that students must not get back.
MARKER_ONLY = "marker-only"

# Under a blank answer. Each remark is whole where the student left it.
_REMARKS_QUOTED, _CHARACTERS_QUOTED = 5, 500


def marked_notebook(
    assignment: Assignment,
    notebook: Repaired,
    outcome: Outcome,
    notes: Sequence[Message],
    concerns: Sequence[Message] = (),
) -> str:
    """nbgrader's own feedback shows the notes to the student, and not the concerns."""
    cells = [
        _markdown(cell_id, f"**{heading}**\n\n{_as_text(text)}", *tags)
        for cell_id, heading, messages, tags in [
            ("grader-concerns", "For your attention", concerns, [MARKER_ONLY]),
            ("grader-notes", "Notes from the grader", notes, []),
        ]
        if (text := "\n".join(map(words, messages)))
    ]
    for place, cell in enumerate(notebook.cells):
        if cell.role != "borrowed":
            cells.append(_cell(assignment, cell, place, outcome))
            cells += _for_the_marker(assignment, notebook, place)
    return json.dumps({**assignment.released, "cells": cells})


def _cell(assignment: Assignment, cell: Placed, place: int, outcome: Outcome) -> dict[str, Any]:
    built = _markdown(f"{cell.role}-{place}", cell.source)
    if cell.slot is not None:
        built = {**assignment.released.cells[cell.slot], "source": cell.source}
    elif cell.role == "extra":
        built |= {"cell_type": "code", "execution_count": None}
    if cell.role in ("written", "remark"):
        built["source"] = _as_text(cell.source) + _as_images(cell.pictures)
    if built["cell_type"] == "code":
        text = outcome.outputs.get(place, "")
        if mark := outcome.marks.get(place):
            text = f"{mark.status}: {words(*mark.hint)}" if mark.hint else mark.status
        stream = {"output_type": "stream", "name": "stdout", "text": text}
        built["outputs"] = [stream] if text else []
    return built


def _for_the_marker(
    assignment: Assignment, notebook: Repaired, place: int
) -> Iterator[dict[str, Any]]:
    cell = notebook.cells[place]
    if cell.slot is None or cell.role not in ("written", "task"):
        return
    slot = assignment.slots[cell.slot]
    if slot.grade_id not in notebook.answers and (remarks := notebook.remarks.get(slot.grade_id)):
        quotes = [_as_text(r.text[:_CHARACTERS_QUOTED]) for r in remarks[:_REMARKS_QUOTED]]
        text = "\n\n".join([f"**{words(Message('repair.see_remarks'))}**", *quotes])
        yield _markdown(f"elsewhere-{place}", text, MARKER_ONLY)
    if slot.source != slot.released:
        yield _markdown(f"scheme-{place}", slot.source, MARKER_ONLY)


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


def _as_images(pictures: Mapping[str, str]) -> str:
    """Repair made these URLs, of raster images alone."""
    return "".join(f'\n\n<img src="{url}" style="max-width:100%">' for url in pictures.values())
