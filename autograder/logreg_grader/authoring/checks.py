"""Keeping `checks/recorded.json` in step with the solutions, cases and slips that it comes from."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from logreg_grader.assignment import CHECKS, RECORDING, Assignment, digest_of
from logreg_grader.errors import Refusal
from logreg_grader.files import write_whole

_MOST_SECONDS = 600


def refresh(assignment: Assignment) -> None:
    """Record the checks again, if anything that they come from has changed."""
    if any(name.startswith(f"{CHECKS}/") for name in assignment.files) and not is_recorded(
        assignment
    ):
        write_recording(assignment, record(assignment))


def is_recorded(assignment: Assignment) -> bool:
    try:
        return bool(json.loads(assignment.files[RECORDING])["inputs"] == _inputs(assignment))
    except (KeyError, TypeError, ValueError):
        return False


def record(assignment: Assignment) -> dict[str, Any]:
    """What the solutions and the slips return. This is the instructor's code, so it is unconfined."""
    with tempfile.TemporaryDirectory(prefix="logreg-") as scratch:
        result = Path(scratch, "result.json")
        try:
            done = subprocess.run(
                [sys.executable, "-P", "-m", "logreg_grader.authoring.run_solutions", result],
                input=json.dumps(_cells(assignment)).encode(),
                cwd=assignment.folder,
                env={**os.environ, "MPLBACKEND": "agg", "OMP_NUM_THREADS": "1", "PYTHONUTF8": "1"},
                capture_output=True,
                timeout=_MOST_SECONDS,
            )
        except subprocess.TimeoutExpired:
            cause = f"a solution or a slip was still running after {_MOST_SECONDS} s."
        else:
            if result.exists():
                recorded: dict[str, Any] = json.loads(result.read_bytes())
                return recorded
            cause = done.stderr.decode(errors="replace").strip()[-1500:]
    raise Refusal(f"The checks of {assignment.name} cannot be recorded: {cause}")


def write_recording(assignment: Assignment, exercises: dict[str, Any]) -> None:
    def lines(items: list[Any]) -> str:
        return ",\n".join(json.dumps(item, separators=(",", ":")) for item in items)

    points = _points(assignment)
    blocks = [
        f'{json.dumps(name)}: {{"points": {points[name]}, "expected": [\n{lines(one["expected"])}\n'
        f'], "slips": [\n{lines(one["slips"])}\n], "settings": {json.dumps(one.get("settings", {}))}}}'
        for name, one in exercises.items()
        if name in points
    ]
    data = assignment.data_files
    head = f'{{"inputs": "{_inputs(assignment)}", "files": {json.dumps(data)}, "exercises": {{\n'
    text = head + ",\n".join(blocks) + "\n}}\n"
    write_whole(assignment.folder / RECORDING, text)
    assignment.reread_files()


def _cells(assignment: Assignment) -> list[tuple[list[str], str]]:
    """The code that the solutions need, each cell with the names that its checks may have."""
    names = {e.slot: sorted({e.name, *e.defines}) for e in assignment.exercises}
    return [
        (names.get(place, []), slot.source)
        for place, slot in enumerate(assignment.slots)
        if slot.role in ("provided", "answer")
    ]


def _points(assignment: Assignment) -> dict[str, float]:
    """Of each exercise's first test cell, which is where its check stands."""
    tested = [exercise for exercise in assignment.exercises if exercise.tests]
    return {
        n: assignment.slots[e.tests[0]].points for e in tested for n in sorted({e.name, *e.defines})
    }


def _inputs(assignment: Assignment) -> str:
    files = {name: content for name, content in assignment.files.items() if name != RECORDING}
    return digest_of([_cells(assignment), _points(assignment), assignment.data_files], files)[:16]
