"""What markers can do. Each public method answers one action of the page."""

from typing import Any

from sqlalchemy import Connection

from logreg_grader.course import Course
from logreg_grader.errors import Refusal
from logreg_grader.marking import cards
from logreg_grader.marking.access import Access
from logreg_grader.marking.questions import Questions
from logreg_grader.marking.queue import Queue
from logreg_grader.marking.request import Request, read_points
from logreg_grader.marking.saving import save_mark
from logreg_grader.store import database
from logreg_grader.store import rubric as rubrics

Reply = dict[str, Any]


class Desk:
    """Holds no lock between actions, so that grading and exporting can go on meanwhile."""

    def __init__(self, course: Course, access: Access) -> None:
        self._database = course.database
        self._questions = Questions(course, access)

    def overview(self, request: Request) -> Reply:
        self.leave(request)
        queues = self._questions.current().values()
        with self._database.connect() as db:
            rows = [cards.overview_row(db, queue) for queue in queues]
        return {"questions": [row for row in rows if row["total"]]}

    def open(self, request: Request) -> Reply:
        self.leave(request)
        queue = self._questions.queue(request.question, afresh=not request.student)
        if not request.student:
            self._keep_alike(queue)
        return self._show(queue, request, request.move)

    def hold(self, request: Request) -> Reply:
        queue = self._questions.queue(request.question)
        if student := queue.students.get(request.student):
            queue.hold(request.tab, student)
        with self._database.connect() as db:
            return self._question(db, queue)

    def leave(self, request: Request) -> Reply:
        self._questions.release(request.tab)
        return {}

    def save(self, request: Request) -> Reply:
        queue = self._questions.queue(request.question)
        with database.transaction(self._database) as db:
            obstacle = save_mark(db, queue, request)
        if obstacle:
            return self._show(queue, request, "here", f"Not saved. {obstacle}") | {"saved": False}
        with self._database.connect() as db:
            queue.reread(db, queue.students[request.students[0]])
        return self._show(queue, request, "unmarked") | {"saved": True}

    def answers(self, request: Request) -> Reply:
        queue = self._questions.queue(request.question, afresh=True)
        self._keep_alike(queue)
        piles = [pile for place in range(len(queue.groups)) for pile in queue.piles(place)]
        with self._database.connect() as db:
            rows = [cards.list_row(db, queue, pile, request.names) for pile in piles]
        alike = [[place + 1 for place in places] for places in queue.alike]
        return {"rows": rows, "alike": alike if request.is_instructor else []}

    def points(self, request: Request) -> Reply:
        queue = self._questions.queue(request.question)
        question, most = (queue.assignment, queue.exercise), queue.max_points
        items = rubrics.source_rubric(*question).items
        if request.points.keys() != {item.text for item in items}:
            raise Refusal("The marking scheme has changed. Reload the page.")
        points = {
            item.text: read_points(
                request.points[item.text], *((-most, 0) if item.points < 0 else (0, most))
            )
            for item in items
        }
        with database.transaction(self._database) as db:
            changed = rubrics.set_item_points(db, *question, points, request.signature)
        return self._show(
            queue, request, "here", f"The points are saved. Marks changed: {changed}."
        )

    def send(self, request: Request) -> Reply:
        queue = self._questions.queue(request.question)
        with database.transaction(self._database) as db:
            rubrics.send_items(db, queue.assignment, queue.exercise.name, request.send)
        return self._show(queue, request, "here")

    def _show(self, queue: Queue, request: Request, move: str, notice: str = "") -> Reply:
        with self._database.connect() as db:
            student = queue.students.get(request.student)
            pile = queue.deal(db, request.tab, move, student)
            if pile is None:
                return {"card": None, "notice": notice or _nothing_to_deal(queue)}
            if queue.place[pile[0].student_id] in queue.held(but_by=request.tab):
                notice = f"{notice} Another marker has this answer open.".strip()
            rubric = rubrics.rubric_of(db, queue.assignment, queue.exercise)
            card = cards.answer_card(db, queue, pile, rubric, request.names)
            return self._question(db, queue) | {"card": card, "notice": notice}

    def _keep_alike(self, queue: Queue) -> None:
        """For the class report."""
        sets = [
            [queue.answers[student] for place in places for student in queue.groups[place]]
            for places in queue.alike
        ]
        with database.transaction(self._database) as db:
            rubrics.keep_near_identical(db, queue.assignment.name, queue.exercise.name, sets)

    def _question(self, db: Connection, queue: Queue) -> Reply:
        rubric = rubrics.rubric_of(db, queue.assignment, queue.exercise)
        sent = queue.exercise.name in rubrics.sent_exercises(db, queue.assignment)
        return {
            "question": cards.question_card(queue, rubric, sent),
            "progress": cards.progress(queue.answers.values()),
        }


def _nothing_to_deal(queue: Queue) -> str:
    progress, title = cards.progress(queue.answers.values()), queue.exercise.title
    if progress["marked"] < progress["total"]:
        return f"{title}: other markers have the last answers open."
    return f"{title} is all marked. Press ← to go back to your last answer."
