"""Which notebooks a delivery is for, when the instructor has not said."""

from collections import Counter
from collections.abc import Collection, Sequence

from logreg_grader.collect.hand_in import Copy


def evident_notebooks(
    hand_ins: Sequence[Sequence[Copy]], course: Collection[str], earlier: Sequence[set[str]]
) -> set[str] | None:
    """None if there is doubt. `earlier` has the notebooks of each delivery so far."""
    counts = students_by_notebook(hand_ins)
    present = set(counts) or set(course)
    if len(present) == 1 or (counts and any(present <= together for together in earlier)):
        return present
    most = {name for name, count in counts.items() if 2 * count > len(hand_ins)}
    if len(most) == 1 and all(3 * counts[name] <= len(hand_ins) for name in present - most):
        return most
    return most if most >= set(course) and not earlier else None


def are_fixes(
    hand_ins: Sequence[Sequence[Copy]], earlier: Sequence[set[str]], came_along: set[str]
) -> bool:
    """One notebook a student, each of which has been due, and none that was passed over before."""
    each = [_meant(copies) for copies in hand_ins]
    return (
        all(len(names) == 1 for names in each)
        and set[str]().union(*each) <= set[str]().union(*earlier)
        and not any(copy.digest in came_along for copies in hand_ins for copy in copies)
    )


def students_by_notebook(hand_ins: Sequence[Sequence[Copy]]) -> Counter[str]:
    counts = Counter(name for copies in hand_ins for name in _meant(copies))
    return counts or Counter(name for copies in hand_ins for name in _present(copies))


def _meant(copies: Sequence[Copy]) -> set[str]:
    """A blank or broken copy shows what a student meant only if it came alone."""
    present = _present(copies)
    return {c.notebook for c in copies if c.answers} or (present if len(present) == 1 else set())


def _present(copies: Sequence[Copy]) -> set[str]:
    return {copy.notebook for copy in copies if copy.notebook}
