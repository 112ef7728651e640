"""How the class did on each notebook and each exercise."""

import statistics
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from logreg_grader.model import Message
from logreg_grader.report.outline import Outline
from logreg_grader.store.marks import ExerciseMark, NotebookMarks
from logreg_grader.store.rubric import missed_counts

BINS = 10
# Their first argument says which slip it is. Any other is one kind, whatever its details.
_NAMED_DIAGNOSES = {
    "check.slip",
    "check.rule",
    "check.special-case",
    "check.short-of-level",
    "stored.sentence",
}


@dataclass
class ExerciseSummary:
    outline: Outline
    name: str
    students: int = 0
    to_mark: int = 0
    lost: int = 0
    unanswered: int = 0
    diagnoses: Counter[Message] = field(default_factory=Counter)
    missed_items: Counter[str] = field(default_factory=Counter)

    @property
    def title(self) -> str:
        return self.outline.title_of(self.name)

    @property
    def slips(self) -> list[tuple[Message, int]]:
        """How often each kind of diagnosis was given, under its commonest wording."""
        kinds: dict[object, Message] = {}
        counts: Counter[Message] = Counter()
        for diagnosis, count in self.diagnoses.most_common():
            name = diagnosis.arguments[:1] if diagnosis.id in _NAMED_DIAGNOSES else ()
            counts[kinds.setdefault((diagnosis.id, name), diagnosis)] += count
        return counts.most_common()

    @property
    def unexplained(self) -> int:
        """Those who lost points, but not for a slip or a rubric item."""
        return 0 if self.missed_items else self.lost - self.unanswered - self.diagnoses.total()

    def add(self, mark: ExerciseMark) -> None:
        self.students += 1
        if mark.points is None:
            self.to_mark += 1
        elif mark.points < mark.max_points:
            self.lost += 1
            if not mark.text:
                self.unanswered += 1
            elif mark.diagnosis:
                self.diagnoses[mark.diagnosis] += 1


@dataclass
class NotebookSummary:
    outline: Outline
    totals: list[float] = field(default_factory=list)
    not_graded: int = 0
    missing: int = 0
    exercises: dict[str, ExerciseSummary] = field(default_factory=dict)

    @property
    def awaiting(self) -> int:
        return sum(exercise.to_mark for exercise in self.exercises.values())

    @property
    def median(self) -> float:
        return statistics.median(self.totals)

    @property
    def histogram(self) -> list[int]:
        width = (self.outline.max_points or 1) / BINS
        counts = Counter(min(int(total / width), BINS - 1) for total in self.totals)
        return [counts[number] for number in range(BINS)]

    def add(self, marks: NotebookMarks) -> None:
        if marks.not_graded:
            self.not_graded += 1
            return
        self.totals.append(marks.points)
        for mark in marks.exercises:
            if mark.absent:
                continue
            if mark.name not in self.exercises:
                missed = self._missed.get(mark.name, Counter())
                summary = ExerciseSummary(self.outline, mark.name, missed_items=missed)
                self.exercises[mark.name] = summary
            self.exercises[mark.name].add(mark)

    @cached_property
    def _missed(self) -> dict[str, Counter[str]]:
        return missed_counts(self.outline.ticks)
