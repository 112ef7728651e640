"""The project's own source notebooks, and their solutions as callable functions."""

import linecache
from contextlib import chdir
from functools import cache
from typing import Any

from traitlets.config import Config

from labkit.checking.calls import Checker
from logreg_grader.assignment import Assignment, Exercise
from logreg_grader.bundled_files import SOURCES
from logreg_grader.sources import read_sources


@cache
def assignments() -> list[Assignment]:
    return read_sources(SOURCES.parent, Config()).named(["all"])


@cache
def code_exercises() -> dict[str, tuple[Assignment, Exercise]]:
    return {e.name: (a, e) for a in assignments() for e in a.exercises if e.tests}


def solution(name: str) -> str:
    assignment, exercise = code_exercises()[name]
    return assignment.slots[exercise.slot].source


def notebook_with(name: str, code: str | None = None) -> dict[str, Any]:
    """The names of a solved notebook as far as the exercise `name`, with `code` as its answer."""
    assignment, exercise = code_exercises()[name]
    earlier = assignment.slots[: exercise.slot]
    cells = [slot.source for slot in earlier if slot.role in ("provided", "answer")]
    namespace: dict[str, Any] = {"__name__": "__main__"}
    Checker(namespace, assignment.folder)
    with chdir(assignment.folder):
        for number, cell in enumerate([*cells, code or solution(name)]):
            filename = f"<cell {number}>"
            linecache.cache[filename] = (len(cell), None, cell.splitlines(keepends=True), filename)
            exec(compile(cell, filename, "exec"), namespace)
    return namespace
