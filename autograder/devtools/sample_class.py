"""Made-up submissions, for the demo, the benchmark and the tests. No real student is in them."""

import json
import random
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from devtools.bank import bank
from devtools.references import assignments
from logreg_grader.assignment import Assignment
from logreg_grader.files import write_whole

Notebook = dict[str, Any]


def blank(assignment: Assignment) -> Notebook:
    notebook: Notebook = json.loads(json.dumps(assignment.released))
    return notebook


def solved(assignment: Assignment, answers: Mapping[str, str] | None = None) -> Notebook:
    """The release with the reference solutions typed in, or `answers` where they are given."""
    notebook = blank(assignment)
    for exercise in assignment.exercises:
        slot = assignment.slots[exercise.slot]
        lines = [
            line for line in slot.source.splitlines() if "###" not in line and "# TODO" not in line
        ]
        default = "\n".join(lines) if slot.is_code else f"A sample answer to {exercise.name}."
        notebook["cells"][exercise.slot]["source"] = (answers or {}).get(exercise.name, default)
    return notebook


def code_cell(source: str) -> Notebook:
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {},
        "outputs": [],
        "source": source,
    }


def place_of(notebook: Notebook, grade_id: str) -> int:
    ids = [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in notebook["cells"]]
    return ids.index(grade_id)


def hand_in(folder: Path, student: str, name: str, notebook: Notebook) -> Path:
    """Saved where `nbgrader collect` would put it."""
    path = folder / student / name / f"{name}.ipynb"
    write_whole(path, json.dumps(notebook, indent=1))
    return path


def attempted(assignment: Assignment, chance: random.Random) -> Notebook:
    """Answers drawn from the bank, mostly right, some wrong and a few left blank."""
    skill, answers = chance.uniform(0.7, 1), {}
    for exercise in assignment.exercises:
        if chance.random() < 0.03:
            answers[exercise.name] = assignment.slots[exercise.slot].released
        elif exercise.tests:
            verdict = "right" if chance.random() < skill else "wrong"
            fitting = [a for a in bank() if (a.function, a.verdict) == (exercise.name, verdict)]
            if fitting:
                answers[exercise.name] = chance.choice(fitting).code.strip()
    return solved(assignment, answers)


def write_class(folder: Path, size: int, seed: int) -> None:
    chance = random.Random(seed)
    for number in range(1, size + 1):
        for assignment in assignments():
            hand_in(folder, f"sample-{number:03}", assignment.name, attempted(assignment, chance))
