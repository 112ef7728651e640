"""The course's gradebook: nbgrader's tables, and two of ours in the same database.

Because they share a transaction, a mark and the record of how it was reached cannot disagree.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    Engine,
    Float,
    Integer,
    MetaData,
    String,
    Table,
    bindparam,
    create_engine,
    delete,
    event,
    insert,
    inspect,
    select,
)
from sqlalchemy.engine import ExceptionContext

from logreg_grader.errors import Refusal
from logreg_grader.store import nbgrader_internals

FORMAT = 2
LOCK_SECONDS = 60

_TABLES = MetaData()
RECORDS = Table(
    "logreg_record",
    _TABLES,
    Column("kind", String(32), primary_key=True),
    Column("subject", String(512), primary_key=True),
    Column("assignment", String(128), primary_key=True),
    Column("body", JSON, nullable=False),
)
HISTORY = Table(
    "logreg_history",
    _TABLES,
    Column("number", Integer, primary_key=True),
    *(Column(name, String(128)) for name in ("time", "student", "notebook", "exercise", "by")),
    *(Column(name, Float) for name in ("old", "new", "old_total", "new_total")),
    Column("cause", JSON),
)

_KEY = [column == bindparam(column.name) for column in RECORDS.primary_key]
_GET, _DELETE = select(RECORDS.c.body).where(*_KEY), delete(RECORDS).where(*_KEY)

_DAMAGED = "is damaged. Put back your last copy of it"
# By SQLite's name for the error.
_TROUBLES = {
    "SQLITE_BUSY": "is locked by another program. Close that program",
    "SQLITE_FULL": "is on a full disk. Make some room",
    "SQLITE_IOERR": "cannot be read or written. See if its disk is full or gone",
    "SQLITE_READONLY": "may not be written. Change its permissions",
    "SQLITE_CANTOPEN": "cannot be opened. See to its permissions, and to room on its disk",
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_NOTADB": _DAMAGED,
}

# Dataclasses are stored by their fields.
_to_json = partial(json.dumps, default=vars)


def connect(url: str) -> Engine:
    """Whatever goes wrong with the file, in any statement, is a Refusal."""
    # The formgrader may be saving a mark.
    options = {"timeout": LOCK_SECONDS} if url.startswith("sqlite") else {}
    engine = create_engine(url, connect_args=options, json_serializer=_to_json)

    @event.listens_for(engine, "handle_error")
    def refuse(context: ExceptionContext) -> None:
        if refusal := explain(engine, context.original_exception):
            raise refusal

    return engine


def explain(engine: Engine, error: BaseException | None) -> Refusal | None:
    name = getattr(error, "sqlite_errorname", "")
    trouble = next((text for start, text in _TROUBLES.items() if name.startswith(start)), None)
    return _refusal(engine, trouble) if trouble else None


def damaged(engine: Engine) -> Refusal:
    return _refusal(engine, _DAMAGED)


def _refusal(engine: Engine, trouble: str) -> Refusal:
    return Refusal(f"The gradebook {engine.url.database} {trouble}, and try again.")


def stored_format(engine: Engine) -> int | None:
    """None if it holds nothing of ours. Damage is found here, before anything is written."""
    with engine.connect() as db:
        if engine.name == "sqlite" and db.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
            raise damaged(engine)
        found: int | None = get(db, "format") if inspect(db).has_table(RECORDS.name) else None
    if found and found > FORMAT:
        raise Refusal("This course was graded by a newer logreg. Upgrade, and try again.")
    return found


def create_tables(db: Connection) -> None:
    nbgrader_internals.create_tables(db)
    _TABLES.create_all(db)
    # Without these, reading one student's marks takes longer the larger the class is.
    for table in (nbgrader_internals.GRADES.name, nbgrader_internals.COMMENTS.name):
        db.exec_driver_sql(f"CREATE INDEX IF NOT EXISTS logreg_{table} ON {table} (notebook_id)")
    put(db, "format", FORMAT)


@cache
def empty() -> Engine:
    """A gradebook in memory, with nothing in it."""
    engine = connect("sqlite://")
    with engine.begin() as db:
        _TABLES.create_all(db)
        nbgrader_internals.GRADES.metadata.create_all(db)
    return engine


@contextmanager
def transaction(engine: Engine) -> Iterator[Connection]:
    """Takes the write lock before the first read, so that what was read still holds at the end."""
    with engine.begin() as db:
        if engine.name == "sqlite":
            db.exec_driver_sql("BEGIN IMMEDIATE")
        yield db


def get(db: Connection, kind: str, subject: str = "", assignment: str = "") -> Any:
    return db.scalar(_GET, {"kind": kind, "subject": subject, "assignment": assignment})


def put(db: Connection, kind: str, body: Any, subject: str = "", assignment: str = "") -> None:
    """A body of None removes the record."""
    key = {"kind": kind, "subject": subject, "assignment": assignment}
    stored = db.scalar(_GET, key)
    if stored is not None:
        if stored == json.loads(_to_json(body)):
            return
        db.execute(_DELETE, key)
    if body is not None:
        db.execute(insert(RECORDS), {**key, "body": body})


def every(db: Connection, kind: str) -> list[tuple[str, str, Any]]:
    """Subject, assignment and body of each record of this kind."""
    columns = RECORDS.c
    query = select(columns.subject, columns.assignment, columns.body).filter_by(kind=kind)
    return [tuple(row) for row in db.execute(query.order_by(columns.subject, columns.assignment))]
