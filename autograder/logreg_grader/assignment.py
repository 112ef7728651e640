"""A source folder, read as what the grader needs: each cell's role, and the exercises."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Literal

import nbformat
from nbformat import NotebookNode
from nbgrader import utils
from traitlets.config import Config

from logreg_grader.code_names import names_in
from logreg_grader.errors import Refusal
from logreg_grader.public_checks import public_checks
from logreg_grader.public_data import public_data
from logreg_grader.release import LOADER, is_content, release

CHECKS, HIDDEN = "checks", "hidden"
RECORDING = f"{CHECKS}/recorded.json"

# "show" is a provided cell with that tag: nothing that is graded depends on it. "loader" is the
# cell that a release adds, to load the checks.
Role = Literal["prose", "loader", "provided", "show", "answer", "test", "written", "task"]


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
    # The last heading above its cell, and the Markdown from there to the cell.
    title: str = ""
    prompt: str = ""


class Assignment:
    def __init__(self, path: Path, config: Config) -> None:
        self.name, self.folder = path.stem, path.parent.resolve()
        try:
            source = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
            stages = release(source, self.folder, config)
        except Exception as error:
            # nbgrader's steps raise many kinds of error, and hide the telling one behind another.
            cause = str(error.__context__ or error).strip() or "nbgrader cannot release it"
            raise Refusal(f"{path} is not a valid nbgrader source notebook: {cause}") from error
        self.solved, self.kept, self.released = stages.solved, stages.kept, stages.released
        self.slots = list(map(_slot, self.solved.cells, self.released.cells))
        self.exercises = self._find_exercises()

    @property
    def release_text(self) -> str:
        return f"{nbformat.writes(self.released)}\n"

    @cached_property
    def files(self) -> dict[str, bytes]:
        """All that the folder holds beside notebooks, by relative path."""
        paths = [path for path in sorted(self.folder.rglob("*")) if is_content(path, self.folder)]
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths}

    @cached_property
    def public_files(self) -> dict[str, bytes]:
        """What lies beside the student's copy: the data, and the checks without their slips."""
        public, code, data = {}, {}, {}
        for name, content in self.files.items():
            top, _, rest = name.partition("/")
            if top == CHECKS and rest.endswith(".py"):
                code[rest] = content
            elif name == RECORDING:
                public[f"{CHECKS}/{self.name}/{rest}"] = content
            elif top not in (CHECKS, HIDDEN, "autotests.yml"):
                data[name] = content
        try:
            shipped = public_checks(code)
        except (SyntaxError, ValueError) as error:
            raise Refusal(f"The checks of {self.name} cannot be read: {error}") from error
        released = [slot.released for slot in self.slots] + [c.decode() for c in shipped.values()]
        solutions = [slot.source for slot in self.slots if slot.role == "answer"]
        public |= public_data(data, "\n".join(released), "\n".join(solutions))
        return public | {f"{CHECKS}/{self.name}/{name}": text for name, text in shipped.items()}

    @property
    def data_files(self) -> list[str]:
        """The public files other than the checks."""
        return sorted(name for name in self.public_files if not name.startswith(f"{CHECKS}/"))

    @cached_property
    def digest(self) -> str:
        """Changes with the cells and the files, and not with what an editor saves around them."""
        cells = [(s.role, s.grade_id, s.source, s.points) for s in self.slots]
        return digest_of(cells, self.files)

    def reread_files(self) -> None:
        for name in ("files", "public_files", "digest"):
            vars(self).pop(name, None)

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
            exercise.title, exercise.prompt = self._heading(exercise)
            if self.slots[exercise.slot].role == "answer":
                words = set(
                    re.findall(r"\w+", " ".join(self.slots[i].source for i in exercise.tests))
                )
                names = names_in(self.slots[exercise.slot].source)
                sets = names.sets - names_in(names.imports).sets
                exercise.defines = sets & {exercise.name} or sets & words
        return exercises

    def _heading(self, exercise: Exercise) -> tuple[str, str]:
        own = self.slots[exercise.slot]
        above = takewhile(lambda slot: slot.role == "prose", reversed(self.slots[: exercise.slot]))
        texts = [slot.released for slot in above][::-1]
        text = "\n\n".join([*texts, own.released] if own.role == "task" else texts)
        # A comment in a fenced block is no heading.
        headings = [m for m in re.finditer(r"(?m)^```(?s:.*?)^```|^#+ +(.+)", text) if m[1]]
        if not headings:
            return exercise.name, text.strip()
        title = re.sub(r"\s*\([\d.,]+ points?\)\s*$", "", headings[-1][1])
        return title, text[headings[-1].end() :].strip()


def digest_of(cells: object, files: Mapping[str, bytes]) -> str:
    contents = [(name, hashlib.sha256(content).hexdigest()) for name, content in files.items()]
    return hashlib.sha256(json.dumps([cells, contents]).encode()).hexdigest()


def _slot(source: NotebookNode, released: NotebookNode) -> Slot:
    marks, is_code = source.metadata.get("nbgrader", {}), source.cell_type == "code"
    role: Role
    if marks.get("grade_id") == LOADER:
        role = "loader"
    elif utils.is_solution(source):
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
