"""Finding each answer in a submission, wherever the student left it."""

import difflib
import re
from collections.abc import Sequence

from logreg_grader.assignment import Assignment, Exercise
from logreg_grader.code_names import names_in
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
        """Every code cell that the student wrote or changed."""
        return [
            position
            for position, (cell, index) in enumerate(zip(self.cells, self.slot_of, strict=True))
            if (
                cell.is_code and bool(cell.source.strip())
                if index is None
                else self._slots[index].role == "answer"
                or (
                    cell.is_code and self._slots[index].role != "written" and self._edited(position)
                )
            )
        ]

    def own_prose(self) -> dict[int, str]:
        """Text that the student added, in a new cell or at the end of one of ours."""
        found = {}
        for position, (cell, index) in enumerate(zip(self.cells, self.slot_of, strict=True)):
            if cell.is_code or (
                index is not None and self._slots[index].role not in ("prose", "task")
            ):
                continue
            ours = "" if index is None else self._slots[index].released.strip()
            if index is None or self._edited(position):
                found[position] = cell.source.strip().removeprefix(ours).strip()
        stubs = {slot.released.strip() for slot in self._slots if slot.role == "written"}
        return {position: text for position, text in found.items() if text and text not in stubs}

    def test_position(self, exercise: Exercise) -> int:
        last = exercise.tests[-1] if exercise.tests else exercise.slot
        copies = self.copies(last) if exercise.tests else []
        return copies[-1] if copies else self.next_landmark(last)

    def code_answer(self, exercise: Exercise, own_code: Sequence[int]) -> int | None:
        """The definition that Run All would test; failing that, one made further down."""
        slot, test = self._slots[exercise.slot], self.test_position(exercise)
        defining = [
            position
            for position in own_code
            if exercise.defines and exercise.defines <= names_in(self.cells[position].source).sets
        ]
        marked = [p for p in self.copies(exercise.slot) if self.cells[p].source.strip()]
        in_time = [p for p in defining if p < test][-1:] or [p for p in marked if p < test][-1:]
        # Further down, `accuracy = 0.9` is more likely a result than an answer.
        definition = re.compile(rf"^def +{re.escape(exercise.name)}\b", re.MULTILINE)
        later = sorted(
            (p for p in {*defining, *marked} if p > test),
            key=lambda p: (bool(definition.search(self.cells[p].source)), p),
            reverse=True,
        )
        return next(
            (p for p in in_time + later if not is_untouched(self.cells[p].source, slot)), None
        )

    def written_answer(self, exercise: Exercise, own_prose: dict[int, str]) -> dict[int, str]:
        """The text of the answer cell, and whatever else was typed between the question and the next."""
        slot, end = self._slots[exercise.slot], self.next_landmark(exercise.slot)
        nearby = range(exercise.slot - 1, exercise.slot + 1)
        texts = {p: text for p, text in own_prose.items() if self.anchor[p] in nearby and p < end}
        between = [p for p in range(end) if self.anchor[p] in nearby and self.slot_of[p] is None]
        if (
            not texts
            and not self.copies(exercise.slot)
            and not any(is_untouched(self.cells[p].source, slot) for p in between)
        ):
            # The answer cell may have been turned into code by an editor that keeps no metadata.
            texts = {p: self.cells[p].source.strip() for p in between}
        if slot.role == "written":
            texts |= {p: self.cells[p].source.strip() for p in self.copies(exercise.slot)}
        return {p: texts[p] for p in sorted(texts) if not is_untouched(texts[p], slot)}

    def _edited(self, position: int) -> bool:
        index = self.slot_of[position]
        assert index is not None
        slot = self._slots[index]
        return self.cells[position].source.split() not in (
            slot.released.split(),
            slot.source.split(),
        )
