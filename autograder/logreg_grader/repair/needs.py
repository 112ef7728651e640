"""Deciding which cells run, so that an answer finds the names that it found in the kernel."""

import builtins
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from logreg_grader.assignment import Assignment
from logreg_grader.code_names import ANY_NAME, Names, names_in
from logreg_grader.repair.repaired import Placed

_ALWAYS_THERE = {*vars(builtins), "display", "get_ipython", "In", "Out", "_", "__"}


def with_needs_met(cells: Sequence[Placed], assignment: Assignment) -> list[Placed]:
    """A cell that need not run does so if later code reads a name that it sets.

    A cell that sets what an answer lacks runs ahead of it too, though it stands further down.
    """
    needs = _Needs(cells, assignment)
    ordered: list[tuple[Placed, Names]] = []
    for place, cell in enumerate(cells):
        for other in reversed(needs.borrowed[place]):
            ordered.append((Placed("borrowed", cells[other].source, runs=True), needs.names[other]))
        runs = cell.runs or place in needs.wanted
        ordered.append((replace(cell, runs=runs), needs.names[place]))
    kept: list[Placed] = []
    needed: set[str] = set()
    for cell, names in reversed(ordered):
        if cell.runs or not needed.isdisjoint(names.sets):
            needed -= names.sets
            needed |= names.reads
            kept.append(replace(cell, runs=True))
        elif cell.role != "borrowed":
            kept.append(cell)
    return kept[::-1]


class _Needs:
    """Follows the names that each answer reads, through the student's helpers. Cells go by place."""

    def __init__(self, cells: Sequence[Placed], assignment: Assignment) -> None:
        self._cells = cells
        self.names = [_names(cell, assignment) for cell in cells]
        self._setters: dict[str, list[int]] = defaultdict(list)
        for place, names in enumerate(self.names):
            for name in names.sets:
                self._setters[name].append(place)
        self.wanted: set[int] = set()
        # The cells to run just before a cell, the last first.
        self.borrowed: dict[int, list[int]] = defaultdict(list)
        self._is_borrowed: set[int] = set()
        place_of = {cell.slot: place for place, cell in enumerate(cells)}
        for exercise in assignment.exercises:
            if cells[answer := place_of[exercise.slot]].role == "answer":
                self._follow(answer, place_of[max([exercise.slot, *exercise.tests])])

    def _follow(self, answer: int, test: int) -> None:
        # Each reader, with the place at which it runs.
        waiting, seen = [(answer, answer)], {answer}
        while waiting:
            reader, runs_at = waiting.pop()
            names = self.names[reader]
            for name in sorted(names.reads):
                is_urgent = name in names.reads_at_once
                deadline = runs_at if is_urgent else test + 1
                setter = self._setter(name, deadline)
                if setter is None or setter in seen:
                    continue
                seen.add(setter)
                if setter < deadline:
                    self.wanted.add(setter)
                    if self._cells[setter].role in ("answer", "extra"):
                        waiting.append((setter, setter))
                    continue
                waiting.append((setter, runs_at))
                if setter not in self._is_borrowed:
                    self._is_borrowed.add(setter)
                    self.borrowed[runs_at].append(setter)

    def _setter(self, name: str, deadline: int) -> int | None:
        """The last cell that sets it in time, or else the first that sets it at all."""
        setters, unknown = self._setters.get(name, []), self._setters.get(ANY_NAME, [])
        if in_time := bisect_left(setters, deadline):
            return setters[in_time - 1]
        if name in _ALWAYS_THERE:
            return None
        if unknown and unknown[0] < deadline:
            # `from numpy import *` may have set it, so only a function of that name is sure.
            is_function = setters and name in self.names[setters[0]].functions
            return setters[0] if is_function else None
        later = setters or (unknown if name.isidentifier() else [])
        return later[0] if later else None


def _names(cell: Placed, assignment: Assignment) -> Names:
    if cell.role == "test" and cell.slot is not None:
        # Tests run in another process, so what they set is of no use to an answer.
        return Names(reads=names_in(assignment.slots[cell.slot].source).reads)
    is_code = cell.role in ("provided", "show", "answer", "extra", "borrowed")
    return names_in(cell.source) if is_code else Names()
