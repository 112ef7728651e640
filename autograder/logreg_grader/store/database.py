"""Opening the course's gradebook: nbgrader's tables, and one of ours in the same database.

Because they share a transaction, a mark and the record of how it was reached cannot disagree.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbgrader
from nbgrader import api
from sqlalchemy import (
    JSON,
    Column,
    Connection,
    Engine,
    MetaData,
    String,
    Table,
    create_engine,
    delete,
    insert,
    inspect,
    select,
)
from sqlalchemy.exc import DatabaseError

from logreg_grader.errors import Refusal

FORMAT = 1

RECORDS = Table(
    "logreg_record",
    MetaData(),
    Column("kind", String(32), primary_key=True),
    Column("subject", String(512), primary_key=True),
    Column("assignment", String(128), primary_key=True),
    Column("body", JSON, nullable=False),
)


def open_database(url: str) -> Engine:
    # The formgrader may be saving a mark.
    engine = create_engine(url, connect_args={"timeout": 60} if url.startswith("sqlite") else {})
    try:
        with engine.begin() as db:
            if not inspect(db).has_table(RECORDS.name):
                _create_tables(db)
            stored = get(db, "format")
            if stored is None:
                put(db, "format", FORMAT)
            elif stored > FORMAT:
                raise Refusal("This course was graded by a newer logreg. Upgrade, and try again.")
    except DatabaseError as error:
        raise Refusal(f"The gradebook {url} cannot be opened: {error.orig}.") from error
    return engine


def _create_tables(db: Connection) -> None:
    """Safe to repeat after a crash. nbgrader's own way needs the `alembic` command on PATH."""
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory

    if not inspect(db).has_table("assignment"):
        scripts = ScriptDirectory(str(Path(nbgrader.__file__).with_name("alembic")))
        MigrationContext.configure(db).stamp(scripts, "head")
    api.Base.metadata.create_all(db)
    RECORDS.create(db)


def get(db: Connection, kind: str, subject: str = "", assignment: str = "") -> Any:
    return db.scalar(
        select(RECORDS.c.body).filter_by(kind=kind, subject=subject, assignment=assignment)
    )


def put(db: Connection, kind: str, body: Any, subject: str = "", assignment: str = "") -> None:
    key = {"kind": kind, "subject": subject, "assignment": assignment}
    if get(db, kind, subject, assignment) != body:
        db.execute(delete(RECORDS).filter_by(**key))
        db.execute(insert(RECORDS), {**key, "body": body})


def every(db: Connection, kind: str) -> Iterator[tuple[str, str, Any]]:
    """Subject, assignment and body of each record of this kind."""
    columns = RECORDS.c
    query = select(columns.subject, columns.assignment, columns.body).filter_by(kind=kind)
    yield from db.execute(query.order_by(columns.subject, columns.assignment))
