"""Rebuilding a submission: our cells as released, with the student's work set among them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from logreg_grader.assignment import Assignment, Exercise
from logreg_grader.code_names import names_in
from logreg_grader.model import Message
from logreg_grader.repair.answers import Layout
from logreg_grader.repair.read import Cell


@dataclass(frozen=True)
class Placed:
    """A cell of the repaired notebook. The student's own have the role "extra" or "remark"."""

    role: str
    source: str
    slot: int | None = None


@dataclass
class Repaired:
    cells: list[Placed] = field(default_factory=list)
    # By exercise. An unanswered one is left out.
    answers: dict[str, str] = field(default_factory=dict)
    # By written question: the pictures pasted into its answer, as data URLs by their names in it.
    pictures: dict[str, dict[str, str]] = field(default_factory=dict)
    # Exercises of which the file holds no trace, as if it came from an earlier handout.
    absent: set[str] = field(default_factory=set)
    notes: list[Message] = field(default_factory=list)
    concerns: list[Message] = field(default_factory=list)

    @property
    def has_remarks(self) -> bool:
        return any(cell.role == "remark" for cell in self.cells)


def repair(cells: Sequence[Cell], assignment: Assignment) -> Repaired:
    return _Rebuilder(Layout(cells, assignment), assignment).rebuild()


class _Rebuilder:
    def __init__(self, layout: Layout, assignment: Assignment) -> None:
        self._layout, self._assignment, self._result = layout, assignment, Repaired()
        self._own_code, self._own_prose = layout.own_code(), layout.own_prose()
        self._answer_at: dict[int, int] = {}
        # The student's cells that are no answer and have no place yet, by position.
        self._loose = {p: Placed("extra", layout.cells[p].source) for p in self._own_code}
        self._loose |= {p: Placed("remark", text) for p, text in self._own_prose.items()}

    def rebuild(self) -> Repaired:
        for exercise in self._assignment.exercises:
            self._find_answer(exercise)
        exercises = {exercise.slot: exercise for exercise in self._assignment.exercises}
        for index, slot in enumerate(self._assignment.slots):
            # An edited copy of our cell runs before the original, so its additions count.
            self._place(
                [p for p in self._loose if self._layout.anchor[p] < index]
                + [p for p in self._layout.copies(index) if self._layout.anchor[p] == index]
            )
            if index in self._answer_at:
                self._place_helpers(exercises[index], self._answer_at[index])
            source = slot.released
            if slot.role in ("answer", "written"):
                source = self._result.answers.get(slot.grade_id, source)
            self._result.cells.append(Placed(slot.role, source, index))
        self._place(list(self._loose))
        self._note_damage()
        return self._result

    def _find_answer(self, exercise: Exercise) -> None:
        layout, slot = self._layout, self._assignment.slots[exercise.slot]
        if slot.role == "answer":
            position = layout.code_answer(exercise, self._own_code)
            texts = {} if position is None else {position: layout.cells[position].source}
            if position is not None:
                self._answer_at[exercise.slot] = position
            # A stub left behind would undo the answer, or its stand-in.
            for copy in layout.copies(exercise.slot):
                if layout.is_blank(copy, exercise):
                    self._loose.pop(copy, None)
        else:
            texts = layout.written_answer(exercise, self._own_prose)
        for position in texts:
            # Code that may be a written answer may also be a helper, so it still runs.
            if slot.role == "answer" or not layout.cells[position].is_code:
                self._loose.pop(position, None)
        if texts:
            self._result.answers[exercise.name] = "\n\n".join(dict.fromkeys(texts.values()))
        copies = layout.copies(exercise.slot)
        if not texts and not all(layout.is_blank(copy, exercise) for copy in copies):
            self._result.concerns.append(
                Message(
                    "stored.sentence",
                    (f"A blank copy of {exercise.name} undoes the answer above it.",),
                )
            )
        elif len(copies) > 1:
            self._result.notes.append(
                Message(
                    "stored.sentence",
                    (f"The answer cell of {exercise.name} is there {len(copies)} times.",),
                )
            )
        elif (
            slot.role == "answer"
            and texts
            and (list(texts) != copies or min(texts) > layout.test_position(exercise))
        ):
            self._result.notes.append(
                Message(
                    "stored.sentence",
                    (f"The answer to {exercise.name} was found in another cell.",),
                )
            )
        elif slot.role == "answer" and not copies:
            self._result.notes.append(
                Message("stored.sentence", (f"The answer cell of {exercise.name} is missing.",))
            )

    def _place(self, positions: Sequence[int]) -> None:
        for position in sorted(self._loose.keys() & set(positions)):
            self._result.cells.append(self._loose.pop(position))

    def _place_helpers(self, exercise: Exercise, answer: int) -> None:
        """Bring along the cells that an answer needs, if it was found away from its place."""
        end = max(answer, self._layout.test_position(exercise))
        needed, helpers = set(names_in(self._layout.cells[answer].source).reads), []
        for position in sorted(self._loose, reverse=True):
            cell = self._loose[position]
            in_place = position > answer and self._layout.anchor[position] == exercise.slot
            if cell.role == "extra" and position < end and not in_place:
                names = names_in(cell.source)
                if names.sets & needed and not names.sets & exercise.defines:
                    needed |= names.reads
                    helpers.append(position)
        self._place(helpers)

    def _note_damage(self) -> None:
        layout, notes = self._layout, self._result.notes
        ours = [
            i for i, slot in enumerate(self._assignment.slots) if slot.role in ("provided", "test")
        ]
        edited = {layout.slot_of[p] for p in self._own_code if not layout.cells[p].as_released}
        for what, indices in [
            ("Missing cells were restored", [i for i in ours if not layout.copies(i)]),
            ("Edited cells were restored", [i for i in ours if i in edited]),
            ("Repeated cells were run once", [i for i in ours if len(layout.copies(i)) > 1]),
        ]:
            if indices:
                slots = [self._assignment.slots[i] for i in indices]
                notes.append(
                    Message(
                        "stored.sentence",
                        (f"{what}: {', '.join(s.grade_id or s.cell_id for s in slots)}.",),
                    )
                )
        if not any(cell.grade_id for cell in layout.cells):
            notes.append(
                Message(
                    "stored.sentence",
                    ("The cells had lost nbgrader's metadata, and were recognised without it.",),
                )
            )
