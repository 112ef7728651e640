"""Finding the answer to a code exercise, wherever the student left it."""

from collections.abc import Iterable, Iterator

from logreg_grader.assignment import Exercise
from logreg_grader.code_names import ANY_NAME
from logreg_grader.repair.layout import Layout
from logreg_grader.repair.ticks import SavedTick


class Candidates:
    """The cells that could be one exercise's answer."""

    def __init__(self, layout: Layout, exercise: Exercise, others: Iterable[Exercise]) -> None:
        self._layout, self._exercise = layout, exercise
        self._test = layout.test_position(exercise)
        self.tick = SavedTick(layout, exercise)
        self._marked = {p for p in layout.copies(exercise.slot) if not layout.is_blank(p, exercise)}
        self._marked &= {*layout.own_code, *layout.dormant_code}
        live = sorted({*layout.own_code, *self._marked})
        self._dormant = layout.dormant_code
        if any(other is not exercise and other.defines & exercise.defines for other in others):
            # Where several exercises ask for one name, such as `answer`, only the place tells.
            live, self._dormant = list(filter(self._is_in_place, live)), []
        self.defining = [position for position in live if self._defines(position)]
        self._partial = [p for p in live if exercise.defines & layout.names(p).sets]

    def best(self) -> int | None:
        ranked = self._ranked()
        return next((p for p in ranked if not self._layout.is_blank(p, self._exercise)), None)

    def _ranked(self) -> Iterator[int]:
        layout, defines = self._layout, self._exercise.defines
        stubs = {p for p in self._partial if defines & layout.names(p).stubs}
        real = [p for p in self.defining if p not in stubs and self._is_meant(p)]
        yield from self.tick.saw(real)
        # What Run All would test; failing that, what was defined further down.
        for group in (real, sorted(self._marked - stubs)):
            yield from (p for p in reversed(group) if p <= self._test)
        yield from reversed(real)
        yield from (p for p in reversed(self._dormant) if self._defines(p))
        yield from sorted(self._marked, reverse=True)
        for group in (self.defining, self._partial):
            yield from (p for p in reversed(group) if p <= self._test)
            yield from group

    def _defines(self, position: int) -> bool:
        sets, wanted = self._layout.names(position).sets, self._exercise.defines
        return bool(wanted) and (wanted <= sets or (ANY_NAME in sets and position in self._marked))

    def _is_meant(self, position: int) -> bool:
        """Away from its exercise, `accuracy = 0.9` is more likely a result than an answer."""
        functions = self._layout.names(position).functions
        return self._is_in_place(position) or not self._exercise.defines.isdisjoint(functions)

    def _is_in_place(self, position: int) -> bool:
        slot, tests = self._exercise.slot, self._exercise.tests
        is_near = slot - 1 <= self._layout.anchor[position] < max(tests, default=slot + 1)
        return is_near or position in self._marked
