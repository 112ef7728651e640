"""Saving a mark: only for the answer that the marker saw, and never over a mark they did not see."""

from sqlalchemy import Connection

from logreg_grader.errors import Refusal
from logreg_grader.marking.cards import seen
from logreg_grader.marking.queue import Queue
from logreg_grader.marking.request import Request, read_points
from logreg_grader.rubric import Rubric, score
from logreg_grader.store.rubric import Judgement, give_mark, judgement_of, rubric_of


def save_mark(db: Connection, queue: Queue, request: Request) -> str:
    """Gives what stood in the way, if anything did. The caller holds the write lock."""
    notebook, exercise = queue.assignment.name, queue.exercise.name
    pile = queue.read_each(db, [queue.students.get(name, "") for name in request.students])
    now = seen(pile)
    if not pile or len(pile) < len(request.students) or now["answer"] != request.seen.get("answer"):
        return "The answer or its question changed while you were reading. Please read it again."
    if pile[0].max_points != queue.max_points:
        raise Refusal(f"The points of {notebook} have changed. Run `logreg grade` again first.")
    rubric = rubric_of(db, queue.assignment, queue.exercise)
    judgement = _judge(request, rubric, queue.max_points)
    comment = request.comment.strip()
    if now["mark"] != request.seen.get("mark"):
        # This very mark is there already if only the reply to an earlier try was lost.
        repeated = all(
            (judgement_of(db, notebook, exercise, answer), answer.comment, answer.in_review)
            == (judgement, comment, False)
            for answer in pile
        )
        return (
            "" if repeated else "Its mark has changed meanwhile. Enter replaces it; Esc keeps it."
        )
    for answer in pile:
        give_mark(db, notebook, exercise, answer, judgement, request.signature, comment)
    return ""


def _judge(request: Request, rubric: Rubric, max_points: float) -> Judgement:
    if request.mark.strip() or request.ticked is None or not rubric.items:
        return Judgement(read_points(request.mark, 0, max_points))
    ticked = tuple(item for item in rubric.items if item.text in request.ticked)
    if len(ticked) != len(request.ticked):
        raise Refusal("The marking scheme has changed. Tick its items again.")
    unticked = tuple(item for item in rubric.items if item not in ticked)
    points = score(rubric.start, ticked, max_points)
    return Judgement(points, ticked, unticked, rubric.start)
