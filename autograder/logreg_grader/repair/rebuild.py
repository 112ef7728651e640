"""Rebuilding a submission: our cells as released, with the student's work set among them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from logreg_grader.assignment import Assignment, Exercise
from logreg_grader.code_names import ANY_NAME
from logreg_grader.model import Message
from logreg_grader.repair.absence import was_received
from logreg_grader.repair.answers import Candidates
from logreg_grader.repair.layout import Layout
from logreg_grader.repair.needs import with_needs_met
from logreg_grader.repair.read import Cell
from logreg_grader.repair.repaired import Placed, Repaired
from logreg_grader.repair.split import split_at_checks
from logreg_grader.repair.written import Writing


def repair(cells: Sequence[Cell], assignment: Assignment) -> Repaired:
    layout = Layout(split_at_checks(cells, assignment), assignment)
    result = _Rebuilder(layout, assignment).rebuild()
    if not any(cell.grade_id for cell in cells):
        result.notes.append(Message("repair.no_metadata"))
    return result


class _Rebuilder:
    def __init__(self, layout: Layout, assignment: Assignment) -> None:
        self._layout, self._assignment, self._result = layout, assignment, Repaired()
        self._answer_at: dict[int, int] = {}
        self._remarks: dict[int, Placed] = {}
        self._candidates: dict[int, Candidates] = {}
        # The student's cells that are no answer and have no place yet, by position.
        self._loose = {p: Placed("extra", self._source(p), runs=True) for p in layout.own_code}
        asked_for = {name for exercise in assignment.exercises for name in exercise.defines}
        for position in layout.earlier_code:
            # An answer may rely on one. A stub among them would undo an answer.
            if asked_for.isdisjoint(layout.names(position).sets):
                self._loose[position] = Placed("borrowed", self._source(position))

    def rebuild(self) -> Repaired:
        layout, result = self._layout, self._result
        self._find_writing()
        ticked = {name for cell in layout.cells for name in cell.ticked}
        for exercise in self._assignment.exercises:
            # Words typed at a question answer it. A function may share its name by chance.
            if exercise.name not in result.answers and not was_received(layout, exercise):
                result.absent.add(exercise.name)
            if exercise.name in ticked:
                result.ticked.add(exercise.name)
            if layout.slots[exercise.slot].role == "answer":
                self._find_answer(exercise)
            self._note_answer(exercise)
        self._arrange()
        result.cells = with_needs_met(result.cells, self._assignment)
        self._note_damage()
        return result

    def _arrange(self) -> None:
        layout, result = self._layout, self._result
        exercises = {exercise.slot: exercise for exercise in self._assignment.exercises}
        for index, slot in enumerate(layout.slots):
            self._place([p for p in self._loose if layout.anchor[p] < index])
            # Both a cell and its edited copy run. The last word is ours if it is locked, as in nbgrader.
            copies = [p for p in layout.copies(index) if layout.anchor[p] == index]
            self._place(p for p in copies if slot.grade_id or layout.cells[p].as_released)
            if index in self._answer_at:
                self._place_before(exercises[index], self._answer_at[index])
            self._place_ours(index)
            if slot.role == "loader":
                result.cells.append(Placed("borrowed", "import labkit"))
        self._place(list(self._loose))
        result.cells += self._remarks.values()
        result.cells += [Placed("borrowed", self._source(p)) for p in layout.dormant_code]

    def _source(self, position: int) -> str:
        return self._layout.cells[position].source

    def _find_writing(self) -> None:
        writing, result = Writing(self._layout, self._assignment), self._result
        result.remarks = writing.remarks()
        for name, answer in writing.answers.items():
            result.answers[name], result.pictures[name] = answer.text, answer.pictures
        self._remarks = {
            position: Placed("remark", remark.text, pictures=remark.pictures)
            for position, remark in writing.unplaced.items()
        }
        # Code that may be a written answer may also be a helper, so it still runs.
        self._loose = self._remarks | self._loose
        if writing.album.has_lost_some:
            result.concerns.append(Message("repair.picture_missing"))

    def _find_answer(self, exercise: Exercise) -> None:
        layout = self._layout
        candidates = Candidates(layout, exercise, self._assignment.exercises)
        self._candidates[exercise.slot] = candidates
        # A stub left behind would undo the answer, or its stand-in.
        for copy in layout.copies(exercise.slot):
            if copy in self._loose and layout.is_blank(copy, exercise):
                del self._loose[copy]
        if (position := candidates.best()) is None:
            return
        self._answer_at[exercise.slot] = position
        self._result.answers[exercise.name] = self._source(position)
        cell = self._loose.pop(position, None)
        if cell and cell.runs and layout.anchor[position] < exercise.slot:
            # The cells between it and its exercise may need it too.
            self._loose[position] = replace(cell, role="borrowed")

    def _place_ours(self, index: int) -> None:
        slot, result = self._layout.slots[index], self._result
        is_answer = slot.role in ("answer", "written")
        source = result.answers.get(slot.grade_id, slot.released) if is_answer else slot.released
        runs = slot.role in ("provided", "answer", "test")
        pictures = result.pictures.get(slot.grade_id, {}) if is_answer else {}
        result.cells.append(Placed(slot.role, source, index, runs, pictures))
        if index in self._answer_at:
            self._place_remark(answer := self._answer_at[index])
            for helper in self._candidates[index].tick.mended_helpers(answer):
                result.cells.append(Placed("borrowed", self._source(helper), runs=True))

    def _place(self, positions: Iterable[int]) -> None:
        for position in sorted(self._loose.keys() & set(positions)):
            if (cell := self._loose.pop(position)).role != "remark":
                self._result.cells.append(cell)
            self._place_remark(position)

    def _place_remark(self, position: int) -> None:
        if remark := self._remarks.pop(position, None):
            self._result.cells.append(remark)

    def _place_before(self, exercise: Exercise, answer: int) -> None:
        """What stood above the answer, or would undo it, and the helpers of one from further down."""
        layout, last = self._layout, max([exercise.slot, *exercise.tests])
        defining = set(self._candidates[exercise.slot].defining)
        end = max(answer, layout.test_position(exercise))
        needed, before = {ANY_NAME, *layout.names(answer).reads}, []
        for position in sorted(self._loose, reverse=True):
            if layout.anchor[position] < last or layout.slot_of[position] == last:
                if position < answer or position in defining:
                    before.append(position)
            elif self._loose[position].runs and position < end:
                names = layout.names(position)
                if not needed.isdisjoint(names.sets) and not names.sets & exercise.defines:
                    needed |= names.reads
                    before.append(position)
        self._place(before)

    def _note_answer(self, exercise: Exercise) -> None:
        layout, name = self._layout, (exercise.name,)
        copies, answer = layout.copies(exercise.slot), self._answer_at.get(exercise.slot)
        was_deleted = not copies and exercise.name not in self._result.absent
        if len(copies) > 1:
            self._result.notes.append(Message("repair.answer_repeated", (*name, len(copies))))
        elif answer is not None and ([answer] != copies or answer > layout.test_position(exercise)):
            self._result.notes.append(Message("repair.answer_elsewhere", name))
        elif was_deleted and layout.slots[exercise.slot].is_code:
            self._result.notes.append(Message("repair.answer_missing", name))

    def _note_damage(self) -> None:
        layout, notes = self._layout, self._result.notes
        ours = [i for i, slot in enumerate(layout.slots) if slot.role in ("provided", "test")]
        edited = {layout.slot_of[position] for position in layout.own_code}
        missing = [index for index in ours if not layout.copies(index)]
        if len(layout.changed) > len(layout.own):
            notes.append(Message("repair.other_release"))
            missing = []
        for message, indices in [
            ("repair.cells_missing", missing),
            ("repair.cells_edited", [i for i in ours if i in edited]),
            ("repair.cells_repeated", [i for i in ours if len(layout.copies(i)) > 1]),
        ]:
            if slots := [layout.slots[index] for index in indices]:
                notes.append(Message(message, (", ".join(s.grade_id or s.cell_id for s in slots),)))
