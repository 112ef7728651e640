"""Recognising the cells of a submission, and the notebook that they belong to."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from logreg_grader.assignment import Assignment, Slot
from logreg_grader.code_names import functions_in
from logreg_grader.repair.read import Cell

_OPENING = 40


def match_cells(cells: Sequence[Cell], assignment: Assignment) -> list[int | None]:
    """The slot of each cell, by the best evidence that its editor has left."""
    known = _landmarks(assignment)
    return [next((known[key] for key in _keys(cell) if key in known), None) for cell in cells]


def identify(cells: Sequence[Cell], assignments: Iterable[Assignment]) -> list[Assignment]:
    """The assignment with which these cells share most, and any that was pasted in with it."""
    code = "\n".join(cell.source for cell in cells if cell.is_code)
    defined = functions_in(code)
    answered = {a: sum(exercise.name in defined for exercise in a.exercises) for a in assignments}
    shared = Counter(
        {a: len(set(match_cells(cells, a)) - {None}) + 2 * answered[a] for a in answered}
    )
    (best, most), (_, second), *_ = [*shared.most_common(2), (None, 0)]
    stands_out = most >= 2 and most > second
    return [a for a in answered if (a is best and stands_out) or 2 * answered[a] > len(a.exercises)]


def is_untouched(source: str, slot: Slot) -> bool:
    """Whether an answer is as released, comments, docstrings and white space apart."""
    if slot.is_code:
        return _essence(source) in ("", _essence(slot.released))
    return source.split() in ([], slot.released.split())


def _essence(code: str) -> str:
    return re.sub(r'(?m)^[ \t]*#.*|"""(?s:.*?)"""|\s|(?<=NotImplementedError)\(\)', "", code)


def _keys(cell: Cell) -> list[tuple[str, str]]:
    text = cell.source.strip()
    keys = [("grade_id", cell.grade_id), ("id", cell.cell_id), ("text", text)]
    if cell.is_code:
        return [*keys, ("first line", text.partition("\n")[0])]
    return [*keys, ("opening", text[:_OPENING])]


@lru_cache(maxsize=16)
def _landmarks(assignment: Assignment) -> dict[tuple[str, str], int]:
    """Every key that belongs to one slot alone."""
    keys = [
        (key, index)
        for index, slot in enumerate(assignment.slots)
        for key in _keys(Cell(slot.is_code, slot.released, slot.cell_id, slot.grade_id))
        # A first line such as an import could open any cell of the student's.
        if key[1] and (key[0] != "first line" or slot.role in ("answer", "test"))
    ]
    counts = Counter(key for key, _ in keys)
    return {key: index for key, index in keys if counts[key] == 1}
