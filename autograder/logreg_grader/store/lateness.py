"""Late penalties, by nbgrader's own plugin and the due dates in the gradebook."""

import logging

from nbformat.v4 import new_notebook
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import Engine, or_, select
from sqlalchemy.exc import DBAPIError
from traitlets.config import Config

from logreg_grader.store import database
from logreg_grader.store.nbgrader_internals import ASSIGNMENTS, NOTEBOOKS, SUBMISSIONS, SUBMITTED


def apply_late_penalties(engine: Engine, url: str, config: Config) -> None:
    """Worked out afresh each time, since a penalty may depend on marks that were given since."""
    query = (
        select(SUBMISSIONS.c.student_id, ASSIGNMENTS.c.name, NOTEBOOKS.c.name)
        .select_from(SUBMITTED.join(SUBMISSIONS).join(ASSIGNMENTS))
        .join(NOTEBOOKS, NOTEBOOKS.c.id == SUBMITTED.c.notebook_id)
        .where(
            or_(
                SUBMISSIONS.c.timestamp > ASSIGNMENTS.c.duedate,
                SUBMITTED.c.late_submission_penalty.is_not(None),
            )
        )
    )
    with engine.connect() as db:
        late = db.execute(query).all()
    # The reports say who is late, so nbgrader's warnings would only repeat them.
    step = AssignLatePenalties(config=config, log=logging.Logger("lateness", logging.ERROR))
    for student, assignment, notebook in late:
        which = {"student": student, "assignment": assignment, "notebook": notebook, "db_url": url}
        try:
            step.preprocess(new_notebook(), {"nbgrader": which})
        except DBAPIError as error:
            # nbgrader opens the gradebook for itself.
            raise database.explain(engine, error.orig) or error from None
