"""One student's feedback. It holds only what that student may see."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from sqlalchemy import Connection

from logreg_grader.model import Message
from logreg_grader.report.outline import Outline
from logreg_grader.report.templating import render
from logreg_grader.report.text import number
from logreg_grader.store.manual import extras
from logreg_grader.store.marks import ExerciseMark, NotebookMarks, StudentMarks
from logreg_grader.store.rubric import Ticks

_LONGEST_ANSWER = 20_000


@dataclass(frozen=True)
class Card:
    """One exercise."""

    mark: ExerciseMark
    title: str
    question: str
    answer: str
    pictures: Mapping[str, str]
    ticks: Ticks | None
    advice: list[Message]

    @property
    def has_more_to_say(self) -> bool:
        return bool(self.mark.comment or self.advice)


@dataclass
class Part:
    """One notebook. `marks` is None if it was not handed in."""

    outline: Outline
    marks: NotebookMarks | None
    notes: list[Message] = field(default_factory=list)
    lost: list[Card] = field(default_factory=list)
    waiting: list[Card] = field(default_factory=list)
    passed: list[Card] = field(default_factory=list)

    @property
    def unfolded(self) -> list[Card]:
        """What is shown unfolded although no points were lost on it."""
        return [card for card in (*self.waiting, *self.passed) if card.has_more_to_say]


@dataclass(frozen=True)
class Feedback:
    name: str
    parts: list[Part]
    notes: tuple[Message, ...] = ()

    @property
    def work(self) -> list[NotebookMarks]:
        return [part.marks for part in self.parts if part.marks]

    @property
    def points(self) -> float:
        return sum(marks.points for marks in self._graded)

    @property
    def max_points(self) -> float:
        """A notebook that could not be graded is no 0, so it is left out."""
        counted = (p for p in self.parts if not (p.marks and p.marks.not_graded))
        return sum(part.outline.max_points for part in counted)

    @property
    def awaiting(self) -> float:
        return sum(marks.awaiting for marks in self._graded)

    @property
    def is_final(self) -> bool:
        return not any(marks.awaiting or marks.not_graded for marks in self.work)

    def only(self, notebooks: Collection[str]) -> Self:
        return replace(self, parts=[p for p in self.parts if p.outline.name in notebooks])

    def as_html(self) -> str:
        return render("feedback.html", feedback=self)

    def as_markdown(self) -> str:
        return render("feedback.md", feedback=self)

    def as_notebook(self) -> str:
        cell = {"cell_type": "markdown", "id": "feedback", "metadata": {}}
        cells = [{**cell, "source": self.as_markdown()}]
        # Without one, JupyterLab opens with a question.
        kernel = {"name": "python3", "display_name": "Python 3"}
        notebook = {
            "cells": cells,
            "metadata": {"kernelspec": kernel},
            "nbformat": 4,
            "nbformat_minor": 5,
        }
        return json.dumps(notebook, ensure_ascii=False, indent=1)

    @property
    def _graded(self) -> list[NotebookMarks]:
        return [marks for marks in self.work if not marks.not_graded]


def feedback_for(db: Connection, marks: StudentMarks, outlines: Mapping[str, Outline]) -> Feedback:
    parts = [
        _part(db, outline, marks.notebooks.get(name))
        for name, outline in outlines.items()
        if name in marks.notebooks or name in marks.missing
    ]
    return Feedback(marks.student.name, parts)


def _part(db: Connection, outline: Outline, marks: NotebookMarks | None) -> Part:
    if marks is None:
        return Part(outline, None, [Message("feedback.missing")])
    part = Part(outline, marks, _notes(marks))
    has_pictures = any("attachment:" in mark.text for mark in marks.exercises)
    pictures = extras(db, marks.owner, marks.name).pictures if has_pictures else {}
    for mark in marks.exercises:
        card = Card(
            mark,
            outline.title_of(mark.name),
            outline.questions.get(mark.name, ""),
            mark.text[:_LONGEST_ANSWER],
            pictures.get(mark.name, {}),
            outline.ticks.get((marks.owner, mark.name)) if mark.name in outline.sent else None,
            [] if marks.not_graded else _advice(mark, outline),
        )
        if mark.points is not None:
            (part.passed if mark.points >= mark.max_points else part.lost).append(card)
        elif not marks.not_graded or mark.comment:
            part.waiting.append(card)
    return part


def _notes(marks: NotebookMarks) -> list[Message]:
    notes = []
    if marks.not_graded:
        notes += [Message("feedback.not_graded"), *filter(None, [marks.problem])]
    elif marks.passed_over:
        notes.append(Message("feedback.passed_over"))
    if marks.penalty:
        notes.append(Message("feedback.penalty", (number(marks.penalty),)))
    elif marks.late:
        notes.append(Message("feedback.late"))
    if marks.draft:
        notes.append(Message("feedback.draft"))
    return notes


def _advice(mark: ExerciseMark, outline: Outline) -> list[Message]:
    if mark.points is None:
        if mark.absent:
            return [Message("feedback.absent")]
        return [Message("feedback.in_review")] if mark.in_review else []
    advice = [Message("feedback.overridden")] if mark.overridden else []
    if mark.points < mark.max_points:
        advice += mark.hint or ([] if mark.text else [Message("feedback.unanswered")])
        if mark.name in outline.checked and mark.status not in ("passed", "manual"):
            kind = "start" if mark.status == "unanswered" else "rerun"
            advice.append(Message(f"feedback.{kind}", (mark.name,)))
    return advice
