"""Filling a learning platform's sheet with the course's marks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from logreg_grader.platforms.base import Person
from logreg_grader.platforms.sheet import Column, Sheet
from logreg_grader.report.ledger import Ledger
from logreg_grader.report.text import number
from logreg_grader.store.marks import NotebookMarks


@dataclass
class Filling:
    """One column being filled. wording/export.toml has a heading for each list."""

    sheet: Sheet
    column: Column
    # The notebooks that count, with their points.
    notebooks: dict[str, float]
    ledger: Ledger
    provisional: bool = False
    overwrite: bool = False
    filled: int = 0
    # Who needs a second look, under the reason.
    lists: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    # Those whose row keeps a grade that differs from our mark.
    kept: set[Person] = field(default_factory=set)

    @property
    def max_points(self) -> float:
        return sum(self.notebooks.values())

    def scaled(self, points: float) -> float:
        return round(points / (self.max_points or 1) * self.column.maximum, 2)

    def fill(self, person: Person, work: Sequence[NotebookMarks]) -> None:
        shown = self.sheet.grade(person, self.column)
        if reason := self._reason_to_leave(shown, work):
            self.add(reason, person, f"stays {shown}" if shown else "")
            return
        grade = self.scaled(sum(marks.points for marks in work))
        is_ours = not shown or self.ledger.is_ours(person)
        if shown and not self.column.shows(shown, grade):
            if not is_ours and not self.overwrite:
                self.add("kept", person, f"{shown}, where ours is {number(grade)}")
                self.kept.add(person)
                return
            self.add("updated" if is_ours else "overwritten", person, f"{shown} to {number(grade)}")
        # A person's grade stays theirs, also while ours happens to agree with it.
        if is_ours or self.overwrite:
            self.sheet.set_grade(person, self.column, grade)
            self.ledger.add(person, grade)
        self.filled += 1
        for remark in self._remarks(work):
            self.add(remark, person)

    def add(self, reason: str, person: Person, detail: str = "") -> None:
        label = f"{person.student.name} ({person.student.platform_id})"
        self.lists[reason].append(f"{label}: {detail}" if detail else label)

    def _reason_to_leave(self, shown: str, work: Sequence[NotebookMarks]) -> str | None:
        if not work:
            return "no_submission"
        if shown.casefold() in self.sheet.exempt:
            return "exempt"
        if any(marks.not_graded for marks in work):
            return "not_graded"
        if any(marks.awaiting for marks in work) and not self.provisional:
            return "awaiting"
        return None

    def _remarks(self, work: Sequence[NotebookMarks]) -> Iterator[str]:
        applies = {
            "provisional": any(marks.awaiting for marks in work),
            "missing": len(work) < len(self.notebooks),
            "passed_over": any(marks.passed_over for marks in work),
            "draft": any(marks.draft for marks in work),
            "late": any(marks.late for marks in work),
        }
        return filter(applies.__getitem__, applies)
