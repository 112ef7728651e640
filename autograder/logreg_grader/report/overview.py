"""The class as a whole, added up one student at a time so that answers need not be kept."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from logreg_grader.model import Message, Student
from logreg_grader.report.attention import REASONS, Note, reasons
from logreg_grader.report.outline import Outline
from logreg_grader.report.summaries import ExerciseSummary, NotebookSummary
from logreg_grader.store.history import Change
from logreg_grader.store.marks import NotebookMarks, StudentMarks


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
