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
    """Which notebooks the file is. Only what one of them has alone is evidence.

    Students paste answers and checks from one notebook into the next, but not the text around them.
    So that text decides. Only where most of it is gone do the other cells, and then the answers.
    """
    assignments = tuple(assignments)
    marks = _hallmarks(assignments)
    keys = {key for cell in cells for key in _keys(cell)}
    keys |= {("function", name) for c in cells if c.is_code for name in functions_in(c.source)}
    found = {marks[key] for key in keys & marks.keys()}

    def count(among: Iterable[tuple[Assignment, int]], *roles: str) -> Counter[Assignment]:
        return Counter(a for a, index in among if a.slots[index].role in roles)

    def mostly_there(*roles: str) -> list[Assignment]:
        here, in_all = count(found, *roles), count(set(marks.values()), *roles)
        return [a for a in assignments if 2 * here[a] > in_all[a]]

    ours = count(found, "prose", "task", "provided", "show", "test")
    answers = count(found, "answer", "written")
    # One cell in common may be chance.
    likely = [a for a in assignments if ours[a] + answers[a] > 1]
    if whole := [a for a in mostly_there("prose", "task") if a in likely]:
        return whole
    if not ours and (answered := mostly_there("answer")):
        return answered
    shared = Counter({a: 3 * ours[a] + answers[a] for a in likely})
    (best, most), (_, second), *_ = [*shared.most_common(2), (None, 0), (None, 0)]
    return [a for a in likely if a is best and most > second]


def is_untouched(source: str, slot: Slot) -> bool:
    """Whether an answer is as released, comments, docstrings and white space apart."""
    if slot.is_code:
        return _essence(source) in ("", _essence(slot.released))
    return source.split() in ([], slot.released.split())


@lru_cache(maxsize=64)
def _essence(code: str) -> str:
    return re.sub(r'(?m)^[ \t]*#.*|"""(?s:.*?)"""|\s|(?<=NotImplementedError)\(\)', "", code)


def _keys(cell: Cell) -> list[tuple[str, str]]:
    text = cell.source.strip()
    keys = [("grade_id", cell.grade_id), ("id", cell.cell_id), ("text", text)]
    if cell.is_part:
        return keys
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
        if slot.role != "loader"
        # A first line such as an import could open any cell of the student's.
        if key[1] and (key[0] != "first line" or slot.role in ("answer", "test"))
    ]
    counts = Counter(key for key, _ in keys)
    return {key: index for key, index in keys if counts[key] == 1}


@lru_cache(maxsize=4)
def _hallmarks(
    assignments: tuple[Assignment, ...],
) -> dict[tuple[str, str], tuple[Assignment, int]]:
    """Every key that belongs to one slot of one assignment alone."""
    keys = [(key, (a, index)) for a in assignments for key, index in _landmarks(a).items()]
    keys += [
        (("function", name), (a, exercise.slot))
        for a in assignments
        for exercise in a.exercises
        for name in exercise.defines
    ]
    counts = Counter(key for key, _ in keys)
    return {key: place for key, place in keys if counts[key] == 1}
