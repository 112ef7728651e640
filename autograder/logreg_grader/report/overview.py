"""The class as a whole, added up one student at a time so that answers need not be kept."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from logreg_grader.model import Message, Student
from logreg_grader.report.attention import REASONS, Note, reasons
from logreg_grader.report.outline import Outline
from logreg_grader.store.history import Change
from logreg_grader.store.marks import ExerciseMark, NotebookMarks, StudentMarks
from logreg_grader.store.rubric import missed_counts

BINS = 10
# Their first argument says which slip it is. Any other is one kind, whatever its details.
_NAMED_DIAGNOSES = {"check.slip", "check.rule", "stored.sentence"}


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


@dataclass(frozen=True)
class Score:
    """`points` is None where there is no mark, and `remark` then says why."""

    points: float | None
    awaiting: float = 0
    remark: str = ""


@dataclass(frozen=True)
class Loss:
    notebook: str
    title: str
    points: float
    max_points: float
    diagnosis: Message | None


@dataclass(frozen=True)
class Row:
    """One student. `number` is their place in the report."""

    number: int
    student: Student
    # One for each notebook, then the term's total.
    scores: list[Score]
    losses: list[Loss]
    attention: dict[str, list[Note]]
    repairs: list[Note]


class Overview:
    def __init__(
        self,
        outlines: Mapping[str, Outline],
        history: Sequence[Change],
        ungraded_files: Sequence[tuple[str, Message]],
    ) -> None:
        self.notebooks = [NotebookSummary(outline) for outline in outlines.values()]
        self.ungraded_files = ungraded_files
        self.rows: dict[str, Row] = {}
        self._names: Counter[str] = Counter()
        # A first mark changes nothing that a student has seen.
        self.changes = [change for change in reversed(history) if change.old is not None]
        self.changes_of: defaultdict[str, list[Change]] = defaultdict(list)
        for change in self.changes:
            self.changes_of[change.student].append(change)

    @property
    def max_points(self) -> float:
        return sum(notebook.outline.max_points for notebook in self.notebooks)

    @property
    def awaiting(self) -> int:
        return sum(notebook.awaiting for notebook in self.notebooks)

    @property
    def totals(self) -> list[float]:
        """The term's totals of those who have one."""
        return [t for row in self.rows.values() if (t := row.scores[-1].points) is not None]

    @property
    def attention(self) -> dict[str, list[Row]]:
        """Who needs it, under each reason that applies to anyone, the most pressing first."""
        found = {r: [row for row in self.rows.values() if r in row.attention] for r in REASONS}
        return {reason: rows for reason, rows in found.items() if rows}

    @property
    def ranked_exercises(self) -> list[ExerciseSummary]:
        exercises = [e for notebook in self.notebooks for e in notebook.exercises.values()]
        return sorted(exercises, key=lambda exercise: (-exercise.lost, exercise.students))

    def label(self, student: Student) -> str:
        """Their name, with their id if someone else has that name too."""
        return f"{student.name} ({student.id})" if self._names[student.name] > 1 else student.name

    @property
    def ranks(self) -> dict[str, list[int]]:
        """Each student's place when the table is sorted by name, and then by each score."""
        rows = sorted(self.rows.values(), key=lambda row: row.student.name.casefold())
        ranks = {row.student.id: [place] for place, row in enumerate(rows)}
        for column in range(len(self.notebooks) + 1):
            points = {row.student.id: row.scores[column].points for row in rows}
            order = sorted(points, key=lambda id_: (points[id_] is not None, points[id_] or 0))
            for place, student_id in enumerate(order):
                ranks[student_id].append(place)
        return ranks

    def add(self, marks: StudentMarks) -> None:
        scores, losses = [], []
        for summary in self.notebooks:
            outline = summary.outline
            if (notebook := marks.notebooks.get(outline.name)) is None:
                summary.missing += outline.name in marks.missing
                scores.append(
                    Score(None, remark="missing" if outline.name in marks.missing else "")
                )
                continue
            summary.add(notebook)
            if notebook.owner != marks.student.id:
                shared = self.changes_of.get(notebook.owner, [])
                self.changes_of[marks.student.id] += [
                    c for c in shared if c.notebook == outline.name
                ]
            scores.append(_score(notebook))
            losses += [
                Loss(outline.name, outline.title_of(m.name), m.points, m.max_points, m.diagnosis)
                for m in notebook.exercises
                if m.points is not None and m.points < m.max_points
            ]
        total = (
            Score(None, remark="incomplete")
            if marks.not_graded
            else Score(marks.points, marks.awaiting)
        )
        repairs = [Note(n.name, n.repairs) for n in marks.notebooks.values() if n.repairs]
        self._names[marks.student.name] += 1
        self.rows[marks.student.id] = Row(
            len(self.rows), marks.student, [*scores, total], losses, reasons(marks), repairs
        )


def _score(marks: NotebookMarks) -> Score:
    if marks.not_graded:
        return Score(None, remark="not graded")
    return Score(
        marks.points, marks.awaiting, "draft" if marks.draft else "late" if marks.late else ""
    )
