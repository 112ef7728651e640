"""Telling an exercise that the student deleted from one that their copy never had."""

import re

from logreg_grader.assignment import Exercise, Slot
from logreg_grader.repair.layout import Layout


def was_received(layout: Layout, exercise: Exercise) -> bool:
    """Whether the file holds one of its cells, or a cell of today's release that points to it."""
    if any(layout.copies(index) for index in [exercise.slot, *exercise.tests]):
        return True
    changed = set(layout.changed)
    return any(
        _points_to(exercise, layout.slots[exercise.slot], slot, index)
        for index, slot in enumerate(layout.slots)
        if not changed.issuperset(layout.copies(index))
    )


def _points_to(exercise: Exercise, own: Slot, other: Slot, index: int) -> bool:
    name = re.escape(exercise.name)
    if other.is_code:
        return bool(re.search(rf"""\b(ready|progress|hint)\([^)]*["']{name}["']""", other.released))
    sets_it = rf"`{name}\b" if own.is_code else r"\?|\bpoints\b"
    return index == exercise.slot - 1 and bool(re.search(sets_it, other.released))
