"""Recording, as plain numbers for labkit, what the solutions and the known slips return."""

import json
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from devtools.references import notebook_with, solution
from labkit.checking.attempt import attempt
from labkit.checking.compare import Trial, as_parts, fingerprint
from labkit.checking.exercise import Exercise
from labkit.exercises import without_results

SLIPS = Path(__file__).with_name("slips.toml")


def slips(exercise: str) -> Iterator[tuple[str, str, str]]:
    """The name, the question and the code of each known slip."""
    for name, slip in tomllib.loads(SLIPS.read_text(encoding="utf-8")).get(exercise, {}).items():
        # Edits apply to the body alone, so that they cannot rename a parameter.
        head, marker, body = solution(exercise).partition("### BEGIN SOLUTION")
        for old, new in zip(slip["edits"][::2], slip["edits"][1::2], strict=True):
            if old not in body:
                raise ValueError(f"{exercise}.{name}: the solution does not contain {old!r}")
            body = body.replace(old, new)
        yield name, slip["question"], head + marker + body


def record() -> str:
    """The text of recorded.json, with a line for each case and each slip."""
    blocks = []
    for exercise in without_results():
        expected, known = _record(exercise)
        blocks.append(
            f'"{exercise.name}": {{"expected": [\n{_lines(expected, 10)}\n], '
            f'"slips": [\n{_lines(known, 6)}\n]}}'
        )
    return "{\n" + ",\n".join(blocks) + "\n}\n"


def _record(exercise: Exercise) -> tuple[list[Any], list[Any]]:
    reference = notebook_with(exercise.name)[exercise.name]
    cases = []
    for case in exercise.cases:
        parts = as_parts(exercise, attempt(exercise, reference, case.arguments).value)
        if parts is None:
            raise ValueError(f"The solution of {exercise.name} fails on {case.about}.")
        values = [part.tolist() for part in parts]
        cases.append(replace(case, expect=values if len(values) > 1 else values[0]))
    known = []
    for name, question, code in slips(exercise.name):
        slip = notebook_with(exercise.name, code)[exercise.name]
        trials = [
            Trial(exercise, case, attempt(exercise, slip, case.arguments, case.then))
            for case in cases
        ]
        known.append([name, question, fingerprint(trials)])
    return [case.expect for case in cases], known


def _lines(items: list[Any], digits: int) -> str:
    rounded = json.loads(
        json.dumps(items), parse_float=lambda text: float(f"{float(text):.{digits}g}")
    )
    return ",\n".join(json.dumps(item, separators=(",", ":")) for item in rounded)
