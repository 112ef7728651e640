"""Cutting a cell in which a check stands among the student's own code.

The check saw what is above it, and not what is below, so each part takes its own place.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from logreg_grader.assignment import Assignment, Slot
from logreg_grader.code_names import names_in
from logreg_grader.logical_lines import Line, logical_lines
from logreg_grader.repair.read import MAX_CELLS, Cell


def split_at_checks(cells: Sequence[Cell], assignment: Assignment) -> list[Cell]:
    parts: list[Cell] = []
    for cell in cells:
        is_plain_code = cell.is_code and not cell.source.lstrip().startswith("%%")
        if is_plain_code and not cell.as_released and len(parts) < MAX_CELLS:
            parts += _parts(cell, assignment)
        else:
            parts.append(cell)
    return parts


def _parts(cell: Cell, assignment: Assignment) -> list[Cell]:
    if not any(word in cell.source for word in _first_words(assignment)):
        return [cell]
    lines = list(logical_lines(cell.source))
    found = list(_checks_among(lines, cell, assignment))
    if not found:
        return [cell]
    own = replace(cell, cell_id="", grade_id="", ticked=frozenset(), drawings={}, is_part=True)
    parts, start = [], 0
    for slot, first, last in found:
        parts.append(replace(own, source=_text(lines[start:first])))
        check = Cell(True, slot.released, slot.cell_id, slot.grade_id)
        parts.append(replace(check, execution_count=cell.execution_count, ticked=cell.ticked))
        # A comment beside the check is the student's.
        beside = [comment for line in lines[first : last + 1] for comment in line.comments]
        parts.append(replace(own, source="\n".join(c for c in beside if c not in slot.released)))
        start = last + 1
    parts.append(replace(own, source=_text(lines[start:]), drawings=cell.drawings))
    if not any(_is_copy(cell, slot) for slot, _, _ in found):
        parts[0] = replace(parts[0], cell_id=cell.cell_id, grade_id=cell.grade_id)
    return [part for part in parts if part.source.strip() or part.grade_id]


def _checks_among(
    lines: Sequence[Line], cell: Cell, assignment: Assignment
) -> Iterator[tuple[Slot, int, int]]:
    """The first copy of each test, with its first and last line."""
    numbers = [number for number, line in enumerate(lines) if _key(line)]
    keys = [_key(lines[number]) for number in numbers]
    seen, free = set(), 0
    for index, key in enumerate(keys):
        tests = _tests(assignment).get(key, [])
        for slot, wanted in sorted(tests, key=lambda test: not _is_copy(cell, test[0])):
            # Lines such as an import are the student's own, unless this is that very test.
            is_telling = _is_copy(cell, slot) or not names_in(slot.released).sets
            end = index + len(wanted)
            if is_telling and index >= free and slot not in seen and keys[index:end] == wanted:
                yield slot, numbers[index], numbers[end - 1]
                seen.add(slot)
                free = end


@lru_cache(maxsize=16)
def _tests(assignment: Assignment) -> dict[str, list[tuple[Slot, list[str]]]]:
    """Each test with the keys of its lines, by the first of them."""
    tests: dict[str, list[tuple[Slot, list[str]]]] = {}
    for slot in assignment.slots:
        keys = list(filter(None, map(_key, logical_lines(slot.released))))
        if slot.role == "test" and keys:
            tests.setdefault(keys[0], []).append((slot, keys))
    return tests


@lru_cache(maxsize=16)
def _first_words(assignment: Assignment) -> set[str]:
    return {re.split(r"\W", key)[0] for key in _tests(assignment)}


def _key(line: Line) -> str:
    """The same for either kind of quotes, and with or without a comment."""
    strings = " ".join(string.strip("\"'") for string in line.strings)
    return f"{line.code.rstrip()} {strings}".rstrip()


def _is_copy(cell: Cell, slot: Slot) -> bool:
    return cell.grade_id == slot.grade_id or (cell.cell_id != "" and cell.cell_id == slot.cell_id)


def _text(lines: Sequence[Line]) -> str:
    return "".join(line.text for line in lines).strip("\n")
