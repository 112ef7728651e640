"""Two labs of 10 points each that are graded in no time: 4 + 4 for code, and 2 for an answer."""

import json

from logreg_grader import bundled_files
from logreg_grader.files import write_whole

SCHEME = """=== BEGIN MARK SCHEME ===
- **1 point:** names the SECRET cause.
- **1 point:** gives an example.
=== END MARK SCHEME ==="""


def _cell(kind, name, source, **nbgrader):
    cell = {"cell_type": kind, "id": name, "metadata": {}, "source": source}
    if nbgrader:
        plain = {"grade": False, "solution": False, "locked": False, "task": False}
        cell["metadata"]["nbgrader"] = {**plain, "schema_version": 3, "grade_id": name, **nbgrader}
    return cell | ({"outputs": [], "execution_count": None} if kind == "code" else {})


def _notebook(lab, bodies, written):
    cells = [_cell("markdown", f"{lab}-title", f"# All about {lab}")]
    for factor, (verb, body) in enumerate(zip(("double", "triple"), bodies, strict=True), 2):
        name = f"{verb}_{lab}"
        test = f"assert {name}(1) == {factor}\nassert {name}(5) == {5 * factor}"
        cells += [
            _cell("markdown", f"{name}-text", f"## How to {verb} (4 points)"),
            _cell("code", name, f"def {name}(x):\n    {body}", solution=True),
            _cell("code", f"test_{name}", test, grade=True, locked=True, points=4),
        ]
    cells += [
        _cell("markdown", f"{lab}-question", "## A question\n\nWhy does $w$ grow?"),
        _cell("markdown", f"why_{lab}", written, solution=True, grade=True, points=2),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


def set_up(course, labs=("lab1", "lab2")):
    bodies = [
        f"### BEGIN SOLUTION\n    return x * {n}  # SECRET\n    ### END SOLUTION" for n in (2, 3)
    ]
    write_whole(course / bundled_files.CONFIG.name, bundled_files.CONFIG.read_bytes())
    for lab in labs:
        source = _notebook(lab, bodies, f"The SECRET model answer.\n\n{SCHEME}")
        write_whole(course / "source" / lab / f"{lab}.ipynb", json.dumps(source))


def work(lab="lab1", right=2, written="YOUR ANSWER HERE"):
    """With this many of the two functions right. A blank written answer needs no marking."""
    bodies = [f"return {n} * x" if n - 2 < right else "return -1" for n in (2, 3)]
    return json.dumps(_notebook(lab, bodies, written))


def blank(lab="lab1"):
    bodies = ["# YOUR CODE HERE\n    raise NotImplementedError()"] * 2
    return json.dumps(_notebook(lab, bodies, "YOUR ANSWER HERE"))
