"""Questions and answers as the page shows them."""

from collections.abc import Collection
from typing import Any
from urllib.parse import unquote

from sqlalchemy import Connection

from logreg_grader.files import digest
from logreg_grader.marking.queue import Pile, Queue
from logreg_grader.markup import as_typed, to_html, to_inline_html
from logreg_grader.rubric import Rubric
from logreg_grader.store import roster
from logreg_grader.store.manual import StudentAnswer, extras
from logreg_grader.store.rubric import Judgement, judgement_of

_EXCERPT, _NAMES_SHOWN = 160, 12


def overview_row(db: Connection, queue: Queue) -> dict[str, Any]:
    return _heading(queue) | progress(queue.read(db))


def progress(answers: Collection[StudentAnswer]) -> dict[str, int]:
    return {"marked": sum(answer.points is not None for answer in answers), "total": len(answers)}


def _heading(queue: Queue) -> dict[str, Any]:
    notebook, exercise = queue.assignment.name, queue.exercise
    return {
        "id": f"{notebook}/{exercise.name}",
        "notebook": notebook,
        "exercise": exercise.name,
        "title": exercise.title.replace("`", ""),
    }


def question_card(queue: Queue, rubric: Rubric, items_sent: bool) -> dict[str, Any]:
    max_points = queue.max_points
    reachable = rubric.start + sum(item.points for item in rubric.items if item.points > 0)
    uneven = bool(rubric.items) and round(reachable - max_points, 6)
    guide = "\n\n".join(filter(None, [rubric.model_answer, rubric.guidance]))
    return _heading(queue) | {
        "prompt": {"html": _instructor_html(queue, _question_text(queue))},
        "model_answer": {"html": _instructor_html(queue, guide)},
        "items": [vars(item) | {"html": to_inline_html(item.text)} for item in rubric.items],
        "start": rubric.start,
        "max_points": max_points,
        "scheme_note": f"The items add up to {reachable:g}, not {max_points:g}." if uneven else "",
        "items_sent": items_sent,
    }


def _question_text(queue: Queue) -> str:
    """A question may also stand in the answer's own cell, around the place for the answer."""
    slot = queue.assignment.slots[queue.exercise.slot]
    kept = set(slot.source.splitlines()) if slot.role == "written" else set()
    own = [line for line in slot.released.splitlines() if line in kept]
    return "\n".join([queue.exercise.prompt, "", *own]).strip()


def _instructor_html(queue: Queue, text: str) -> str:
    """With the pictures of the cells that the text was taken from."""
    pictures = {}
    for cell in queue.assignment.solved.cells[: queue.exercise.slot + 1]:
        taken = "\n".join(line for line in cell.source.splitlines() if line.strip() in text)
        for name, bundle in cell.get("attachments", {}).items():
            if f"attachment:{name}" in unquote(taken):
                kind, content = next(iter(bundle.items()))
                pictures[name] = f"data:{kind};base64,{content}"
    return to_html(text, pictures)


def seen(pile: Pile) -> dict[str, str]:
    """What a marker must have had on the screen to replace this pile's mark."""
    answers = sorted({(answer.key, answer.max_points) for answer in pile})
    marks = sorted(
        {repr((answer.points, answer.manual, answer.comment, answer.by)) for answer in pile}
    )
    return {"answer": digest(repr(answers))[:16], "mark": digest(repr(marks))[:16]}


def answer_card(
    db: Connection, queue: Queue, pile: Pile, rubric: Rubric, with_names: bool
) -> dict[str, Any]:
    answer = pile[0]
    judgement = judgement_of(db, queue.assignment.name, queue.exercise.name, answer)
    ticked = _ticked(judgement, rubric)
    is_free = ticked is None and answer.manual is not None
    return {
        "students": [queue.pseudonym(each.student_id) for each in pile],
        "number": queue.place[answer.student_id] + 1,
        "names": _names(db, pile) if with_names else "",
        "html": _answer_html(db, queue, answer),
        "seen": seen(pile),
        "marked": answer.points is not None,
        "state": _state(answer),
        "notice": _notice(queue, answer),
        "ticked": ticked,
        "mark": f"{answer.manual:g}" if is_free else "",
        "comment": answer.comment,
    }


def list_row(db: Connection, queue: Queue, pile: Pile, with_names: bool) -> dict[str, Any]:
    answer = pile[0]
    return {
        "student": queue.pseudonym(answer.student_id),
        "number": queue.place[answer.student_id] + 1,
        "names": _names(db, pile) if with_names else "",
        "excerpt": answer.text[:_EXCERPT],
        "size": len(pile),
        "state": _state(answer),
    }


def _ticked(judgement: Judgement | None, rubric: Rubric) -> list[str] | None:
    """None if the mark was given freely, or under another rubric."""
    if judgement is None or not rubric.items or judgement.start != rubric.start:
        return None
    if {*judgement.ticked, *judgement.unticked} != set(rubric.items):
        return None
    return [item.text for item in rubric.items if item in judgement.ticked]


def _notice(queue: Queue, answer: StudentAnswer) -> str:
    if answer.in_review:
        return "The question has changed since this mark was given. Confirm it or change it."
    others = [pile[0] for pile in queue.piles(queue.place[answer.student_id])]
    given = [_state(other) for other in others if other.manual not in (None, answer.manual)]
    return f"The same answer from another student has {given[0]}." if given else ""


def _state(answer: StudentAnswer) -> str:
    if answer.manual is None:
        return "Not marked" if answer.points is None else f"Blank: {answer.points:g}"
    giver = f"by {answer.by}" if answer.by else "from the formgrader"
    given = f"{answer.manual:g} {giver}"
    return f"To review: {given}" if answer.in_review else given


def _names(db: Connection, pile: Pile) -> str:
    names = [roster.student_name(db, answer.student_id) for answer in pile[:_NAMES_SHOWN]]
    return ", ".join([*names, "…"] if len(pile) > _NAMES_SHOWN else names)


def _answer_html(db: Connection, queue: Queue, answer: StudentAnswer) -> str:
    slot = queue.assignment.slots[queue.exercise.slot]
    found = extras(db, answer.student_id, queue.assignment.name)
    pictures = found.pictures.get(queue.exercise.name, {})
    shown = as_typed(answer.text) if slot.is_code else to_html(answer.text, pictures)
    if not answer.text.strip() and not pictures:
        shown = '<p class="quiet">Nothing is written in the answer\'s own cell.</p>'
    for remark in found.remarks.get(queue.exercise.name, []):
        label = '<span class="quiet">Elsewhere in the notebook</span>'
        shown += f'<div class="remark">{label}{to_html(remark.text, remark.pictures)}</div>'
    return shown
