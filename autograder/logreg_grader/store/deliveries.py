"""Which notebooks have been due, and which files came without being graded."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from sqlalchemy import Connection

from logreg_grader.model import Message
from logreg_grader.store import database
from logreg_grader.store.attempts import attempts_of
from logreg_grader.store.result import messages


@dataclass(frozen=True)
class Stray:
    """A file that changed no mark."""

    student_id: str
    why: Message
    # For work on a notebook that the delivery was not for.
    notebook: str = ""
    digest: str = ""


def deliveries(db: Connection) -> list[set[str]]:
    """Each set of notebooks that a delivery has been for."""
    return list(map(set, database.get(db, "deliveries") or []))


def due_notebooks(db: Connection) -> dict[str, float]:
    """With their maximum points."""
    due = set[str]().union(*deliveries(db))
    return {name: body["points"] for name, _, body in database.every(db, "source") if name in due}


def add_delivery(db: Connection, notebooks: Collection[str]) -> None:
    if set(notebooks) not in (known := deliveries(db)):
        database.put(db, "deliveries", [sorted(names) for names in [*known, notebooks]])


def came_along(db: Connection) -> set[str]:
    """The digests of all files that were once passed over as work on another notebook."""
    return set(database.get(db, "came along") or [])


def add_came_along(db: Connection, digests: set[str]) -> None:
    database.put(db, "came along", sorted(came_along(db) | digests))


def note_strays(db: Connection, download: str, strays: Collection[Stray]) -> None:
    """In place of those of the last download at that path."""
    database.put(db, "strays", list(strays) or None, download)


def ungraded_files(db: Connection) -> list[tuple[str, Message]]:
    """Whose each is, if that is known, and why it was not graded."""
    strays: Iterable[Stray] = (
        Stray(**each | {"why": messages([each["why"]])[0]})
        for _, _, body in database.every(db, "strays")
        for each in body
    )
    waiting = (
        (stray.student_id, stray.why)
        for stray in strays
        if not stray.digest
        or attempts_of(db, stray.student_id, stray.notebook).find(stray.digest) is None
    )
    return list(dict.fromkeys(waiting))
