"""Filling a learning platform's sheet with the course's marks."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from logreg_grader.course import Course
from logreg_grader.errors import Refusal
from logreg_grader.platforms.base import Person
from logreg_grader.platforms.sheet import Column, Sheet
from logreg_grader.store import database
from logreg_grader.store.marks import NotebookMarks, StudentMarks, class_marks


@dataclass
class Filling:
    notebooks: list[str]
    max_points: float
    filled: int = 0
    # Who needs a second look, under the reason.
    lists: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def fill(
    sheet: Sheet, column: Column, course: Course, notebooks: Sequence[str], provisional: bool
) -> Filling:
    everyone = list(class_marks(course))
    pairs = _match(sheet, everyone)
    matched = [standing for _, standing in pairs if standing]
    if not matched:
        raise Refusal(
            f"No id in this {sheet.platform.title()} sheet belongs to a graded student. Does it come "
            "from the same assignment as the download? Anonymous Canvas downloads hold no ids."
        )
    names = _named(course, notebooks) if notebooks else _evident(course, matched)
    filling = Filling(names, sum(a.max_points for a in course.assignments if a.name in names))
    for person, standing in pairs:
        label = f"{person.student.name} ({person.student.platform_id})"
        papers = [p for name, p in standing.papers.items() if name in names] if standing else []
        if reason := _reason_to_leave(sheet.grade(person, column), papers, provisional):
            filling.lists[reason].append(label)
            continue
        sheet.set_grade(
            person, column, sum(p.points for p in papers) / filling.max_points * column.maximum
        )
        filling.filled += 1
        if any(paper.awaiting for paper in papers):
            filling.lists["Provisional, with unmarked answers counted as 0"].append(label)
        if len(papers) < len(names):
            filling.lists["A notebook was not handed in, and counts as 0"].append(label)
        if any(paper.result.problem for paper in papers):
            filling.lists["Filled, although another file of theirs could not be graded"].append(
                label
            )
    found = {standing.student.id for standing in matched}
    filling.lists["Graded, but not in the sheet"] = [
        s.student.id for s in everyone if s.student.id not in found and s.papers.keys() & names
    ]
    return filling


def _match(
    sheet: Sheet, everyone: Sequence[StudentMarks]
) -> list[tuple[Person, StudentMarks | None]]:
    found = {p: s for s in everyone for p in sheet.people_of(s.student)}
    return [(person, found.get(person)) for person in sheet.people]


def _reason_to_leave(
    present: str, papers: Sequence[NotebookMarks], provisional: bool
) -> str | None:
    if not papers:
        return "Left as they were: in the sheet, but no submission"
    if present.casefold() == "ex":
        return "Left as they were: excused"
    if any(paper.not_graded for paper in papers):
        return "Left as they were: a notebook could not be graded"
    if any(paper.awaiting for paper in papers) and not provisional:
        return "Left as they were: written answers await marking (--provisional fills these too)"
    return None


def _named(course: Course, wanted: Sequence[str]) -> list[str]:
    known = [assignment.name for assignment in course.assignments]
    for name in wanted:
        if name not in [*known, "all"]:
            raise Refusal(f"There is no notebook {name}. Choose from: {', '.join(known)}, all.")
    return [name for name in known if name in wanted or "all" in wanted]


def _evident(course: Course, matched: Sequence[StudentMarks]) -> list[str]:
    """The notebooks that the sheet must be for, if the submissions leave no doubt."""
    counts = Counter(
        name for s in matched for name, p in s.papers.items() if p.result.answered or p.not_graded
    ) or Counter(name for s in matched for name in s.papers)
    with course.database.connect() as db:
        batches = [set(body["notebooks"]) for _, _, body in database.every(db, "batch")]
    together = any(batch >= counts.keys() for batch in batches)
    if len(counts) > 1 and not (together and min(counts.values()) * 2 >= len(matched)):
        raise Refusal(
            f"These students have marks for {', '.join(sorted(counts))}. Say which this sheet is "
            "for: --notebook NAME, once for each, or --notebook all."
        )
    return sorted(counts)
