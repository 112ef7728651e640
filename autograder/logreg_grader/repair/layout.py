"""A submission laid beside its source notebook: which cells are ours, and where the others stand."""

import difflib
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from logreg_grader.assignment import Assignment, Exercise
from logreg_grader.code_names import Names, functions_in, names_in
from logreg_grader.repair.match import is_untouched, match_cells
from logreg_grader.repair.read import MAX_CODE_CHARACTERS, Cell


class Layout:
    """Cells go by their position in the submission."""

    def __init__(self, cells: Sequence[Cell], assignment: Assignment) -> None:
        self.cells, self.slots = cells, assignment.slots
        self.slot_of = match_cells(cells, assignment)
        self._copies: dict[int | None, list[int]] = defaultdict(list)
        for position, slot in enumerate(self.slot_of):
            self._copies[slot].append(position)
        # Only cells that stand in the source's order are landmarks: pasted and moved ones are not.
        blocks = difflib.SequenceMatcher(
            None, self.slot_of, list(range(len(self.slots))), autojunk=False
        ).get_matching_blocks()
        self._landmarks = {a + k: b + k for a, b, size in blocks for k in range(size)}
        # For each cell, the slot of the last landmark at or before it.
        self.anchor = [-1]
        for position in range(len(cells)):
            self.anchor.append(self._landmarks.get(position, self.anchor[-1]))
        del self.anchor[0]

    def copies(self, slot: int | None) -> list[int]:
        return self._copies[slot]

    def next_landmark(self, slot: int) -> int:
        return min((p for p, s in self._landmarks.items() if s > slot), default=len(self.cells))

    @cached_property
    def follows(self) -> list[int | None]:
        """For each cell, the slot of the last cell of ours at or before it, in order or not."""
        found: list[int | None] = [None]
        for cell, slot in zip(self.cells, self.slot_of, strict=True):
            found.append(found[-1] if slot is None and not cell.as_released else slot)
        return found[1:]

    @cached_property
    def changed(self) -> list[int]:
        """The cells that are not ours as it stands today."""
        return [position for position in range(len(self.cells)) if self._differs(position)]

    @cached_property
    def own(self) -> list[int]:
        """The cells that the student wrote, or wrote in."""
        return [position for position in self.changed if not self.cells[position].as_released]

    @cached_property
    def own_code(self) -> list[int]:
        return [p for p in self.own if self.cells[p].is_code and self.role(p) != "written"]

    @cached_property
    def earlier_code(self) -> list[int]:
        """Provided cells of an earlier release, or of another notebook."""
        return [
            position
            for position in self.changed
            if self.cells[position].is_code and self.cells[position].as_released
        ]

    @cached_property
    def dormant_code(self) -> list[int]:
        """Code in a raw or Markdown cell, which may have been run before its type was changed."""
        found, room = [], MAX_CODE_CHARACTERS
        for position in self.own:
            cell = self.cells[position]
            may_be_code = self.role(position) == "answer" or functions_in(cell.source)
            if not cell.is_code and may_be_code and len(cell.source) <= room:
                room -= len(cell.source)
                if self.role(position) == "answer" or self.names(position).parses:
                    found.append(position)
        return found

    def names(self, position: int) -> Names:
        return names_in(self.cells[position].source)

    def role(self, position: int) -> str | None:
        index = self.slot_of[position]
        return None if index is None else self.slots[index].role

    def released(self, position: int) -> str:
        index = self.slot_of[position]
        return "" if index is None else self.slots[index].released.strip()

    def is_blank(self, position: int, exercise: Exercise) -> bool:
        cell = self.cells[position]
        return cell.as_released or is_untouched(cell.source, self.slots[exercise.slot])

    def test_position(self, exercise: Exercise) -> int:
        last = exercise.tests[-1] if exercise.tests else exercise.slot
        copies = self.copies(last) if exercise.tests else []
        return copies[-1] if copies else self.next_landmark(last) - 1

    def _differs(self, position: int) -> bool:
        index, source = self.slot_of[position], self.cells[position].source
        if index is None:
            return bool(source.strip())
        if source == (slot := self.slots[index]).released:
            return False
        words = source.split()
        # A student may well type our very solution.
        ours = (
            [slot.released] if slot.role in ("answer", "written") else [slot.released, slot.source]
        )
        return bool(words) and all(words != text.split() for text in ours)
