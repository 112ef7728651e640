"""A source notebook, read as what the grader needs: each cell's role, and the exercises."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

import nbformat
from nbformat import NotebookNode
from nbgrader import utils
from traitlets.config import Config

from logreg_grader.code_names import names_in
from logreg_grader.errors import Refusal
from logreg_grader.release import release

# "show" is a provided cell with that tag: nothing that is graded depends on it.
Role = Literal["prose", "provided", "show", "answer", "test", "written", "task"]


@dataclass(frozen=True)
class Slot:
    """One cell of the source notebook."""

    role: Role
    cell_id: str
    grade_id: str
    source: str
    released: str
    points: float
    is_code: bool


@dataclass
class Exercise:
    """An answer cell with the test cells that follow it, or a cell that a person marks."""

    name: str
    slot: int
    tests: list[int] = field(default_factory=list)
    manual: bool = False
    # The names that the reference sets and the tests look at.
    defines: frozenset[str] = frozenset()


class Assignment:
    def __init__(self, path: Path, config: Config) -> None:
        self.name, self.folder = path.stem, path.parent
        self.content = path.read_bytes()
        self.digest = hashlib.sha256(self.content).hexdigest()
        try:
            source = nbformat.reads(self.content.decode("utf-8-sig"), as_version=4)
            self.kept, self.released = release(source, config)
        except (ValueError, RuntimeError, nbformat.ValidationError) as error:
            raise Refusal(
                f"{path} is not a valid nbgrader source notebook: {error.__context__ or error}"
            ) from error
        self.slots = list(map(_slot, source.cells, self.released.cells))
        self.exercises = self._find_exercises()

    @property
    def release_text(self) -> str:
        return f"{nbformat.writes(self.released)}\n"

    @cached_property
    def public_files(self) -> dict[str, bytes]:
        """What lies beside the student's copy, by relative path."""
        return {}

    @cached_property
    def max_points(self) -> float:
        return sum(slot.points for slot in self.slots)

    def graded_slots(self, exercise: Exercise) -> list[Slot]:
        """The cells that carry this exercise's points."""
        return [self.slots[i] for i in [exercise.slot] * exercise.manual + exercise.tests]

    def _find_exercises(self) -> list[Exercise]:
        exercises: list[Exercise] = []
        latest = None
        for index, slot in enumerate(self.slots):
            if slot.role == "answer":
                manual = utils.is_grade(self.released.cells[index])
                exercises.append(latest := Exercise(slot.grade_id, index, manual=manual))
            elif slot.role in ("written", "task"):
                manual = slot.role == "task" or utils.is_grade(self.released.cells[index])
                exercises.append(Exercise(slot.grade_id, index, manual=manual))
            elif slot.role == "test":
                if latest is None:
                    raise Refusal(f"{self.name}: the test {slot.grade_id} follows no answer cell.")
                latest.tests.append(index)
        for exercise in exercises:
            if self.slots[exercise.slot].role == "answer":
                words = set(
                    re.findall(r"\w+", " ".join(self.slots[i].source for i in exercise.tests))
                )
                names = names_in(self.slots[exercise.slot].source)
                sets = names.sets - names_in(names.imports).sets
                exercise.defines = sets & {exercise.name} or sets & words
        return exercises


def _slot(source: NotebookNode, released: NotebookNode) -> Slot:
    marks, is_code = source.metadata.get("nbgrader", {}), source.cell_type == "code"
    role: Role
    if utils.is_solution(source):
        role = "answer" if is_code else "written"
    elif utils.is_task(source):
        role = "task"
    elif not is_code:
        role = "prose"
    elif utils.is_grade(source):
        role = "test"
    else:
        role = "show" if "show" in source.metadata.get("tags", []) else "provided"
    graded = utils.is_grade(source) or utils.is_task(source)
    return Slot(
        role,
        source.get("id", ""),
        marks.get("grade_id", ""),
        source.source,
        released.source,
        float(marks["points"]) if graded else 0.0,
        is_code,
    )
