"""Small assignments of a test's own, taken straight to a judge."""

import json
import re
from textwrap import dedent, indent

from traitlets.config import Config

from logreg_grader.assignment import Assignment
from logreg_grader.judge.job import NoOutcome
from logreg_grader.repair.read import read_cells
from logreg_grader.repair.rebuild import repair
from logreg_grader.repair.schedule import schedule
from logreg_grader.sandbox.limits import Limits
from logreg_grader.sandbox.visible import visible_files
from logreg_grader.wording import words

POINTS = 4


def _cell(source, **marks):
    unset = {"grade": False, "solution": False, "locked": False, "task": False}
    metadata = {"nbgrader": {**unset, "schema_version": 3, **marks}} if marks else {}
    source = dedent(source).strip()
    return {
        "cell_type": "code",
        "metadata": metadata,
        "source": source,
        "outputs": [],
        "execution_count": None,
    }


def provided(source):
    return _cell(source)


def answer(name, solution):
    marked = f"### BEGIN SOLUTION\n{dedent(solution).strip()}\n### END SOLUTION"
    return _cell(marked, grade_id=name, solution=True)


def graded(name, source):
    return _cell(source, grade_id=name, grade=True, locked=True, points=POINTS)


def function(name, body):
    return f"def {name}(x):\n{indent(dedent(body).strip(), '    ')}"


class Tiny:
    def __init__(self, root, cells, files=None):
        path = root / "source" / "tiny" / "tiny.ipynb"
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        cells = [{**cell, "id": f"cell-{n}"} for n, cell in enumerate(cells)]
        notebook = {"cells": cells, "metadata": {"kernelspec": kernel}}
        content = json.dumps({**notebook, "nbformat": 4, "nbformat_minor": 5})
        for name, text in {path.name: content, **(files or {})}.items():
            (path.parent / name).parent.mkdir(parents=True, exist_ok=True)
            (path.parent / name).write_text(text)
        self.root, self.assignment = root, Assignment(path, Config())

    def notebook(self, **answers):
        """Solved, but for `answers`. None leaves one as it was released."""
        notebook = json.loads(self.assignment.release_text)
        for cell, slot in zip(notebook["cells"], self.assignment.slots, strict=True):
            source = answers.get(slot.grade_id, re.sub(r"(?m)^ *### .*\n?", "", slot.source))
            if slot.role == "answer" and source is not None:
                cell["source"] = dedent(source).strip()
        return notebook

    def job(self, limits=None, **answers):
        content = json.dumps(self.notebook(**answers)).encode()
        self.repaired = repair(read_cells(content), self.assignment)
        visible = visible_files([self.root])
        return schedule(self.repaired, self.assignment, limits or Limits(), visible)

    def judge(self, pool, limits=None, **answers):
        outcome = pool.judge(self.job(limits, **answers))
        assert not isinstance(outcome, NoOutcome), words(outcome.reason)
        self.outcome = outcome
        return self.by_name(outcome.marks)

    def by_name(self, by_place):
        slots, cells = self.assignment.slots, self.repaired.cells
        return {slots[cells[place].slot].grade_id: value for place, value in by_place.items()}

    def points(self, pool, limits=None, **answers):
        return {name: mark.points for name, mark in self.judge(pool, limits, **answers).items()}

    def causes(self):
        return {name: words(*why) for name, why in self.by_name(self.outcome.causes).items()}
