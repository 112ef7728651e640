"""The course's questions that a person marks, kept level with the source notebooks."""

from collections import defaultdict
from functools import partial
from pathlib import Path

from logreg_grader.course import Course
from logreg_grader.errors import Refusal
from logreg_grader.marking.access import Access
from logreg_grader.marking.queue import Holds, Queue
from logreg_grader.sources import Sources, read_sources
from logreg_grader.store import database
from logreg_grader.store.rubric import follow_scheme


class Questions:
    def __init__(self, course: Course, access: Access) -> None:
        self._course, self._access = course, access
        self._queues: dict[str, Queue] = {}
        self._holds: dict[str, Holds] = defaultdict(dict)
        self._saved_at = self._source_times()
        self._adopt(course.sources)

    def current(self) -> dict[str, Queue]:
        """By id, which is NOTEBOOK/EXERCISE."""
        if (saved_at := self._source_times()) != self._saved_at:
            self._adopt(read_sources(self._course.root, self._course.config))
            self._saved_at = saved_at
        return self._queues

    def queue(self, name: str, afresh: bool = False) -> Queue:
        queue = self.current().get(name)
        if queue is None:
            raise Refusal("That question is not in the course, or its notebook cannot be read.")
        if afresh or not queue.answers:
            with self._course.database.connect() as db:
                queue.refresh(db)
        return queue

    def release(self, tab: str) -> None:
        for holds in self._holds.values():
            holds.pop(tab, None)

    def _source_times(self) -> dict[Path, int]:
        return {
            path: path.stat().st_mtime_ns for path in self._course.root.glob("source/*/*.ipynb")
        }

    def _adopt(self, sources: Sources) -> None:
        for cause in sources.unusable.values():
            print(cause, flush=True)
        queues = {}
        for assignment in sources.assignments:
            with database.transaction(self._course.database) as db:
                if changed := follow_scheme(db, assignment):
                    print(
                        f"{assignment.name} has a new marking scheme. Marks changed: {changed}.",
                        flush=True,
                    )
            for exercise in assignment.exercises:
                if exercise.manual:
                    name = f"{assignment.name}/{exercise.name}"
                    pseudonym = partial(self._access.pseudonym, name)
                    queues[name] = Queue(assignment, exercise, pseudonym, self._holds[name])
        self._queues = queues
