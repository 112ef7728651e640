"""Finding each answer in a submission, wherever the student left it."""

import difflib
from collections.abc import Sequence

from logreg_grader.assignment import Assignment, Exercise
from logreg_grader.code_names import functions_in, names_in
from logreg_grader.repair.match import is_untouched, match_cells
from logreg_grader.repair.read import Cell


class Layout:
    """A submission laid beside its source notebook. Cells go by their position in the submission."""

    def __init__(self, cells: Sequence[Cell], assignment: Assignment) -> None:
        self.cells, self._slots = cells, assignment.slots
        self.slot_of = match_cells(cells, assignment)
        # Only cells that stand in the source's order are landmarks: pasted and moved ones are not.
        blocks = difflib.SequenceMatcher(
            None, self.slot_of, list(range(len(self._slots))), autojunk=False
        ).get_matching_blocks()
        self._landmarks = {a + k: b + k for a, b, size in blocks for k in range(size)}
        # For each cell, the slot of the last landmark at or before it.
        self.anchor = [-1]
        for position in range(len(cells)):
            self.anchor.append(self._landmarks.get(position, self.anchor[-1]))
        del self.anchor[0]

    def copies(self, slot: int) -> list[int]:
        return [position for position, found in enumerate(self.slot_of) if found == slot]

    def next_landmark(self, slot: int) -> int:
        return min((p for p, s in self._landmarks.items() if s > slot), default=len(self.cells))

    def own_code(self) -> list[int]:
        """Every answer cell, and every other code cell that is not ours as it stands today."""
        found = []
        for position, cell in enumerate(self.cells):
            role = self._role(position)
            # An answer may rely on a provided cell of an earlier release.
            changed = self._differs(position) and (role == "provided" or not cell.as_released)
            if role == "answer" or (cell.is_code and role != "written" and changed):
                found.append(position)
        return found

    def own_prose(self) -> dict[int, str]:
        """Text that the student added, in a new cell or in one of ours."""
        stubs = [slot.released.strip() for slot in self._slots if slot.role == "written"]
        return {
            position: cell.source.strip().removeprefix(self._released(position)).strip()
            for position, cell in enumerate(self.cells)
            if not (cell.is_code or cell.as_released or cell.source.strip() in stubs)
            and self._role(position) in (None, "prose", "task")
            and self._differs(position)
        }

    def is_blank(self, position: int, exercise: Exercise) -> bool:
        cell = self.cells[position]
        return cell.as_released or is_untouched(cell.source, self._slots[exercise.slot])

    def test_position(self, exercise: Exercise) -> int:
        last = exercise.tests[-1] if exercise.tests else exercise.slot
        copies = self.copies(last) if exercise.tests else []
        return copies[-1] if copies else self.next_landmark(last)

    def code_answer(self, exercise: Exercise, own_code: Sequence[int]) -> int | None:
        """The definition that Run All would test; failing that, one made further down."""
        test = self.test_position(exercise)
        defining = [
            position
            for position in own_code
            if exercise.defines and exercise.defines <= names_in(self.cells[position].source).sets
        ]
        marked = [p for p in self.copies(exercise.slot) if self.cells[p].source.strip()]
        in_time = [p for p in defining if p < test][-1:] or [p for p in marked if p < test][-1:]
        # An answer in a new cell counts even though the stub below it was left in place.
        new = [p for p in reversed(defining) if p < test and not self.cells[p].grade_id]
        # Further down, `accuracy = 0.9` is more likely a result than an answer.
        later = sorted(
            (p for p in {*defining, *marked} if p > test),
            key=lambda p: (exercise.name in functions_in(self.cells[p].source), p),
            reverse=True,
        )
        return next((p for p in in_time + new + later if not self.is_blank(p, exercise)), None)

    def written_answer(self, exercise: Exercise, own_prose: dict[int, str]) -> dict[int, str]:
        """The answer cell's text, with whatever was added to the question or typed after it."""
        end, nearby = self.next_landmark(exercise.slot), (exercise.slot - 1, exercise.slot)
        around = [p for p in range(end) if self.anchor[p] in nearby]
        # A question that differs in its middle may only be an earlier wording of ours.
        added = [p for p in around if self.cells[p].source.strip().startswith(self._released(p))]
        texts = {p: own_prose[p] for p in added if p in own_prose}
        if self._slots[exercise.slot].role == "written":
            texts |= {p: self.cells[p].source.strip() for p in self.copies(exercise.slot)}
        in_code = {p: self.cells[p].source.strip() for p in around if self.slot_of[p] is None}
        for found in (texts, in_code):
            if typed := {p: found[p] for p in sorted(found) if not self.is_blank(p, exercise)}:
                return typed
        return {}

    def _role(self, position: int) -> str | None:
        index = self.slot_of[position]
        return None if index is None else self._slots[index].role

    def _released(self, position: int) -> str:
        index = self.slot_of[position]
        return "" if index is None else self._slots[index].released.strip()

    def _differs(self, position: int) -> bool:
        index, words = self.slot_of[position], self.cells[position].source.split()
        ours = [] if index is None else [self._slots[index].released, self._slots[index].source]
        return bool(words) and all(words != text.split() for text in ours)
