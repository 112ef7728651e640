"""The class as a whole, added up one student at a time so that answers need not be kept."""

import statistics
from collections import Counter
from dataclasses import dataclass, field

from logreg_grader.assignment import Assignment
from logreg_grader.model import Student
from logreg_grader.store.marks import NotebookMarks, StudentMarks

BINS = 10


def points_text(points: float, awaiting: float = 0) -> str:
    text = f"{round(points, 2):g}"
    return f"{text} (+{awaiting:g} to mark)" if awaiting else text


def paper_text(paper: NotebookMarks) -> str:
    return "not graded" if paper.not_graded else points_text(paper.points, paper.awaiting)


@dataclass
class NotebookSummary:
    assignment: Assignment
    totals: list[float] = field(default_factory=list)
    not_graded: int = 0
    awaiting: int = 0
    statuses: dict[str, Counter[str]] = field(default_factory=dict)

    @property
    def median(self) -> float:
        return statistics.median(self.totals)

    @property
    def histogram(self) -> list[int]:
        width = (self.assignment.max_points or 1) / BINS
        counts = Counter(min(int(total / width), BINS - 1) for total in self.totals)
        return [counts[number] for number in range(BINS)]


@dataclass(frozen=True)
class Row:
    student: Student
    papers: dict[str, str]
    total: str
    # Pairs of notebook and sentence.
    concerns: list[tuple[str, str]]
    repairs: list[tuple[str, str]]
    not_graded: bool


class Overview:
    def __init__(self, assignments: list[Assignment], other_files: list[str]) -> None:
        self._summaries = {a.name: NotebookSummary(a) for a in assignments}
        self.other_files = other_files
        self.rows: list[Row] = []
        self.mistakes: Counter[tuple[str, str]] = Counter()

    @property
    def notebooks(self) -> list[NotebookSummary]:
        """Those that anyone has handed in."""
        return [s for s in self._summaries.values() if s.totals or s.not_graded]

    @property
    def attention(self) -> list[Row]:
        return sorted((r for r in self.rows if r.concerns), key=lambda row: not row.not_graded)

    def add(self, standing: StudentMarks) -> None:
        papers = standing.papers.values()
        for paper in papers:
            self._add_paper(paper)
        self.rows.append(
            Row(
                standing.student,
                {paper.name: paper_text(paper) for paper in papers},
                "incomplete"
                if standing.not_graded
                else points_text(standing.points, standing.awaiting),
                [(paper.name, text) for paper in papers for text in paper.concerns],
                [(paper.name, text) for paper in papers for text in paper.repairs],
                standing.not_graded,
            )
        )

    def _add_paper(self, paper: NotebookMarks) -> None:
        summary = self._summaries[paper.name]
        if paper.not_graded:
            summary.not_graded += 1
            return
        summary.totals.append(paper.points)
        summary.awaiting += sum(line.points is None for line in paper.lines)
        for line in paper.lines:
            if line.answer.status != "manual" and paper.result.graded:
                summary.statuses.setdefault(line.name, Counter())[line.answer.status] += 1
            if line.answer.diagnosis:
                self.mistakes[line.name, line.answer.diagnosis] += 1
