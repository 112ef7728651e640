"""What a saved ✓ was about, in a notebook whose cells were not run from top to bottom."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from logreg_grader.assignment import Exercise
from logreg_grader.repair.layout import Layout


class SavedTick:
    """The last ✓ of one exercise. It only ever chooses among the student's cells: it earns nothing."""

    def __init__(self, layout: Layout, exercise: Exercise) -> None:
        self._layout, self._exercise, cells = layout, exercise, layout.cells
        # By position: the cell's last run, as its execution count and that position.
        self._runs = {p: (c.execution_count, p) for p, c in enumerate(cells) if c.execution_count}
        ticks = [run for p, run in self._runs.items() if exercise.name in cells[p].ticked]
        self._tick = max(ticks, default=(0, 0))
        self._counts = sorted(count for count, p in self._runs.values() if not cells[p].is_part)

    def saw(self, rivals: Sequence[int]) -> Iterator[int]:
        """Of several cells that set one name, the one that ran last before it, if that is certain."""
        runs = [self._runs[position] for position in rivals if position in self._runs]
        if len(rivals) < 2 or not (before := [run for run in runs if run < self._tick]):
            return
        (count, position), (tick_count, tick_position) = max(before), self._tick
        first, past = bisect_left(self._counts, count), bisect_right(self._counts, count)
        # A rival may have run in between, and lost that count by running again later.
        has_gap = bisect_left(self._counts, tick_count) - past < tick_count - count - 1
        ran_again = has_gap and any(c > tick_count and p < tick_position for c, p in runs)
        # A count that is there twice is left over from an earlier kernel, in one cell or the other.
        is_stale = past - first > 1
        if not (ran_again or is_stale):
            yield position

    def mended_helpers(self, answer: int) -> list[int]:
        """Cells below the test that gave one of the answer's helpers the form that it saw."""
        layout, defines = self._layout, self._exercise.defines
        used = (layout.names(answer).reads | layout.names(answer).functions) - defines
        setters = defaultdict(list)
        for position in layout.own_code:
            for name in layout.names(position).sets & used:
                setters[name].append(position)
        seen, test = (
            {p for rivals in setters.values() for p in self.saw(rivals)},
            layout.test_position(self._exercise),
        )
        return [p for p in sorted(seen) if p > test and defines.isdisjoint(layout.names(p).sets)]
