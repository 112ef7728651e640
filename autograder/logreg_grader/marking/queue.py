"""One question's answers in the order of marking, and which marker has which."""

import time
from collections.abc import Callable, Iterator
from itertools import groupby

from sqlalchemy import Connection

from logreg_grader.assignment import Assignment, Exercise
from logreg_grader.marking.likeness import compare, is_long
from logreg_grader.store.manual import StudentAnswer, answers_to

# A page renews its hold every few seconds, but only once a minute when it is in the background.
HOLD_SECONDS = 150
# For more students than this, reading the whole class is quicker than reading each.
_READ_SINGLY = 200

# Answers that are marked as one: the same long text, with the same mark so far.
Pile = list[StudentAnswer]
# By browser tab: the student whose answer it shows, and until when.
Holds = dict[str, tuple[str, float]]


class Queue:
    """Works from a copy of the gradebook's rows, and reads a pile again before it is shown."""

    def __init__(
        self,
        assignment: Assignment,
        exercise: Exercise,
        pseudonym: Callable[[str], str],
        holds: Holds,
    ) -> None:
        self.assignment, self.exercise, self.pseudonym = assignment, exercise, pseudonym
        self.max_points = assignment.slots[exercise.slot].points
        self.answers: dict[str, StudentAnswer] = {}
        # Students, by pseudonym.
        self.students: dict[str, str] = {}
        # Students with identical answers are one group. The rest are places in this list.
        self.groups: list[list[str]] = []
        self.place: dict[str, int] = {}
        self.alike: list[list[int]] = []
        self._holds = holds

    def read(self, db: Connection, student: str | None = None) -> list[StudentAnswer]:
        found = answers_to(db, self.assignment.name, self.exercise.name, student)
        return [answer for answer in found if not answer.absent]

    def read_each(self, db: Connection, students: list[str]) -> list[StudentAnswer]:
        if len(students) <= _READ_SINGLY:
            return [answer for student in students for answer in self.read(db, student)]
        wanted = set(students)
        return [answer for answer in self.read(db) if answer.student_id in wanted]

    def refresh(self, db: Connection) -> None:
        before, self.answers = self.answers, {a.student_id: a for a in self.read(db)}
        if _keys(before) != _keys(self.answers):
            self._arrange()

    def pile(self, student: str) -> Pile:
        group = (self.answers[other] for other in self.groups[self.place[student]])
        return [answer for answer in group if _mark(answer) == _mark(self.answers[student])]

    def piles(self, place: int) -> list[Pile]:
        by_mark: dict[object, Pile] = {}
        for student in self.groups[place]:
            by_mark.setdefault(_mark(self.answers[student]), []).append(self.answers[student])
        return list(by_mark.values())

    def deal(self, db: Connection, tab: str, move: str, student: str | None) -> Pile | None:
        """Move "here", or to the "next", "previous" or next "unmarked" pile that nobody holds."""
        self._holds.pop(tab, None)
        chosen = self._choose(move, student)
        if chosen is None or not self.reread(db, chosen):
            # Work may have arrived, or marks been given elsewhere, since the last look.
            self.refresh(db)
            chosen = self._choose(move, student)
        if chosen is None:
            return None
        self.hold(tab, chosen)
        return self.pile(chosen)

    def hold(self, tab: str, student: str) -> None:
        self._holds[tab] = student, time.monotonic() + HOLD_SECONDS

    def held(self, but_by: str = "") -> set[int]:
        now = time.monotonic()
        return {
            self.place[student]
            for tab, (student, until) in self._holds.items()
            if until > now and tab != but_by and student in self.place
        }

    def reread(self, db: Connection, student: str) -> bool:
        """Brings the copy of this student's group up to date. True if it already was."""
        group = self.groups[self.place[student]]
        copied = {member: self.answers[member] for member in group}
        live = {answer.student_id: answer for answer in self.read_each(db, group)}
        if _keys(live) == _keys(copied):
            self.answers |= live
        else:
            self.refresh(db)
        return live == copied

    def _choose(self, move: str, student: str | None) -> str | None:
        if student not in self.place:
            student = None
        if move == "here" and student:
            return student
        held = self.held()
        if move in ("next", "previous"):
            return next(self._beside(student, held, backwards=move == "previous"), None)
        waiting = [self.place[s] for s, answer in self.answers.items() if answer.points is None]
        here = self.place[student] if student else -1
        # From the place after this one, round to this one.
        ahead = sorted(set(waiting), key=lambda place: (place <= here, place))
        if ahead and ahead[0] in held:
            # Start well away from the other marker, so that each of us meets like answers in a row.
            runs = [list(run) for taken, run in groupby(ahead, held.__contains__) if not taken]
            longest = max(runs, key=len, default=[])
            ahead = longest[len(longest) // 2 :]
        members = self.groups[ahead[0]] if ahead else []
        return next((member for member in members if self.answers[member].points is None), None)

    def _beside(self, student: str | None, held: set[int], backwards: bool) -> Iterator[str]:
        heads = [pile[0].student_id for p in range(len(self.groups)) for pile in self.piles(p)]
        if backwards:
            heads.reverse()
        start = heads.index(self.pile(student)[0].student_id) + 1 if student else 0
        return (head for head in heads[start:] + heads[:start] if self.place[head] not in held)

    def _arrange(self) -> None:
        slot = self.assignment.slots[self.exercise.slot]
        provided = set(slot.released.splitlines())
        self.students = {self.pseudonym(student): student for student in self.answers}
        groups: dict[tuple[str, str], list[str]] = {}
        own_words = {}
        # By pseudonym, or the order would give the alphabet away.
        for _, student in sorted(self.students.items()):
            answer = self.answers[student]
            lines = [line for line in answer.text.splitlines() if line not in provided]
            own_words[student] = "\n".join(lines)
            # In code, white space has a meaning.
            text = answer.text.strip() if slot.is_code else " ".join(answer.text.split())
            alone = answer.has_extras or not is_long(own_words[student])
            groups.setdefault((student if alone else "", text), []).append(student)
        unordered = list(groups.values())
        likeness = compare([own_words[group[0]] for group in unordered])
        self.groups = [unordered[index] for index in likeness.order]
        self.place = {
            student: place for place, group in enumerate(self.groups) for student in group
        }
        near = [sorted(self.place[unordered[i][0]] for i in s) for s in likeness.near_identical]
        listed = {place for places in near for place in places}
        same = [[p] for p, group in enumerate(self.groups) if len(group) > 1 and p not in listed]
        self.alike = sorted(near + same)


def _keys(answers: dict[str, StudentAnswer]) -> dict[str, str]:
    return {student: answer.key for student, answer in answers.items()}


def _mark(answer: StudentAnswer) -> object:
    return answer.points, answer.manual, answer.comment
