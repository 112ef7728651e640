"""Finding the answers to written questions, and all other text or pictures that might be one."""

import re
from collections.abc import Mapping

from logreg_grader.assignment import Assignment, Exercise
from logreg_grader.repair.comments import names_a_question, prose_in
from logreg_grader.repair.layout import Layout
from logreg_grader.repair.pictures import Album, Remark

_SHOWS_A_FILE = re.compile(r"\bImage\b|\bimread\b")


class Writing:
    """What one student wrote in words."""

    def __init__(self, layout: Layout, assignment: Assignment) -> None:
        self._layout, self._assignment, self.album = layout, assignment, Album()
        self._prose = self._own_prose()
        self.answers: dict[str, Remark] = {}
        self._answer_at: dict[str, list[int]] = {}
        self._questions = [e for e in assignment.exercises if not layout.slots[e.slot].is_code]
        for question in self._questions:
            if texts := self._answer(question):
                self._answer_at[question.name] = list(texts)
                self.answers[question.name] = self._with_pictures(texts)
        placed = {position for found in self._answer_at.values() for position in found}
        texts = self._prose | (self._prose_in_code() if self._questions else {})
        # By position.
        self.unplaced = {
            position: self._with_pictures({position: texts[position]})
            for position in sorted(texts)
            if position not in placed or self._is_stray_copy(position)
        }

    def remarks(self) -> dict[str, list[Remark]]:
        """A blank question gets all unplaced text; an answered one, what stands below it."""
        layout, found = self._layout, {}
        # One cell may answer two questions.
        shared = {
            self._answer_at[name][0]: answer
            for name, answer in self.answers.items()
            if names_a_question(answer.text, self._assignment)
        }
        for question in self._questions:
            remarks = shared | self.unplaced
            if at := self._answer_at.get(question.name):
                remarks = {p: r for p, r in self.unplaced.items() if p > at[0] and p not in at}
            here = min(layout.copies(question.slot), default=layout.next_landmark(question.slot))
            if nearest := sorted((abs(position - here), position) for position in remarks):
                found[question.name] = [remarks[position] for _, position in nearest]
        return found

    def _answer(self, question: Exercise) -> dict[int, str]:
        """The answer cell's text, with whatever was added to the question or typed after it."""
        layout, cells = self._layout, self._layout.cells
        around = [
            p for p, slot in enumerate(layout.follows) if slot in (question.slot - 1, question.slot)
        ]
        # A question that differs in its middle may only be an earlier wording of ours.
        added = [p for p in around if cells[p].source.strip().startswith(layout.released(p))]
        texts = {p: self._prose[p] for p in added if p in self._prose}
        if layout.slots[question.slot].role == "written":
            texts |= {p: cells[p].source.strip() for p in layout.copies(question.slot)}
        in_code = {p: cells[p].source.strip() for p in around if layout.slot_of[p] is None}
        for found in (texts, in_code):
            typed = [p for p in found if not layout.is_blank(p, question) or self._has_pasted(p)]
            if typed:
                return {position: found[position] for position in sorted(typed)}
        return {}

    def _own_prose(self) -> dict[int, str]:
        """Text that the student added, in a new cell or in one of ours."""
        layout = self._layout
        stubs = [slot.released.strip() for slot in layout.slots if slot.role == "written"]
        pasted = [p for p in layout.copies(None) if self._has_pasted(p)]
        texts = {p: layout.cells[p].source.strip() for p in {*layout.own, *pasted}}
        dormant = {p for p in layout.dormant_code if layout.names(p).parses}
        return {
            position: text.removeprefix(layout.released(position)).strip()
            for position, text in texts.items()
            if not layout.cells[position].is_code
            and position not in dormant
            and (text not in stubs or self._has_pasted(position))
        }

    def _prose_in_code(self) -> dict[int, str]:
        layout, found = self._layout, {}
        for position in layout.own_code:
            cell, is_answer = layout.cells[position], layout.role(position) == "answer"
            text = prose_in(
                cell.source, self._assignment, is_answer=is_answer, is_part=cell.is_part
            )
            if text or (cell.drawings and _SHOWS_A_FILE.search(cell.source)):
                found[position] = text
        return found

    def _has_pasted(self, position: int) -> bool:
        """A picture that no text refers to is the student's, unless the cell is our own prose."""
        cell, role = self._layout.cells[position], self._layout.role(position)
        return bool(cell.attachments) and (role == "written" or not cell.as_released)

    def _is_stray_copy(self, position: int) -> bool:
        """A copy of one answer cell may have been pasted to answer another question."""
        layout, slot = self._layout, self._layout.slot_of[position]
        is_repeated = layout.role(position) == "written" and len(layout.copies(slot)) > 1
        return is_repeated and layout.anchor[position] != slot

    def _with_pictures(self, texts: Mapping[int, str]) -> Remark:
        return self.album.join((text, self._own_pictures(p)) for p, text in texts.items())

    def _own_pictures(self, position: int) -> dict[str, str]:
        cell, released = self._layout.cells[position], self._layout.released(position)
        attached = {n: c for n, c in cell.attachments.items() if f"attachment:{n}" not in released}
        return {**attached, **cell.drawings}
