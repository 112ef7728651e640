"""An instructor's own assignments, written as docs/exercises.md tells."""

import json
import zipfile

import nbformat


def graded(source, grade_id, kind="code", **marks):
    plain = {"grade": False, "solution": False, "locked": False, "task": False, "schema_version": 3}
    make = nbformat.v4.new_code_cell if kind == "code" else nbformat.v4.new_markdown_cell
    return make(
        source, id=grade_id, metadata={"nbgrader": {**plain, "grade_id": grade_id, **marks}}
    )


def answer(name, arguments, *lines):
    body = "\n    ".join(["### BEGIN SOLUTION", *lines, "### END SOLUTION"])
    return graded(f"def {name}({arguments}):\n    {body}", name, solution=True)


def check_cell(name, source, points=4):
    return graded(source, f"check_{name}", grade=True, locked=True, points=points)


def write_source(course, name, cells, files=None):
    folder = course / "source" / name
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    for path, text in {f"{name}.ipynb": nbformat.writes(notebook), **(files or {})}.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return folder


def unzipped(handout, desk):
    zipfile.ZipFile(handout).extractall(desk)
    return desk / "logreg-lab" / "notebooks"


def answered(path, **answers):
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell["id"], cell["source"])
    return notebook


# It has the name of one of our exercises, and another contract.
SCALE_CHECKS = """
import numpy as np
from labkit import Case, Exercise, Level

heights = np.loadtxt("heights.csv", skiprows=1)
exercise = Exercise(
    "scale",
    cases=[
        Case("the heights", {"x": heights}),
        Case("three numbers", {"x": np.array([4.0, -2, 1])}),
        Case("equal numbers", {"x": np.array([3.0, 3])}, level=2),
    ],
    parts=("scaled", "width"),
    hints=["Find the smallest value first."],
    levels=[Level(0.75, "right when the values differ"), Level(1, "right for equal values too")],
)

def near_solution(x):
    return x - x.min()  # nearly all of it

@exercise.slip("Do you divide by the largest value?")
def over_largest(x):
    return near_solution(x) / x.max(), np.ptp(x)
"""
SCALE_TEST = """check("scale")
### BEGIN HIDDEN TESTS
from labkit import check_hidden
x = np.loadtxt("hidden/secret.csv")
check_hidden("scale", [x], expect=([0, 0.25, 1], 8))
### END HIDDEN TESTS"""
RIGHT = "def scale(x):\n    return (x - min(x)) / (np.ptp(x) or 1), np.ptp(x)"
SCALE_ANSWERS = {
    "right": f"assert len(open('heights.csv').readlines()) == 4\n{RIGHT}",
    "partly": "def scale(x):\n    return (x - min(x)) / np.ptp(x), np.ptp(x)",
    "slip": "def scale(x):\n    return (x - min(x)) / max(x), max(x) - min(x)",
}


def write_fourth_notebook(course):
    cells = [
        nbformat.v4.new_code_cell("import numpy as np\nfrom labkit import check", id="imports"),
        answer("scale", "x", "width = np.ptp(x)", "return (x - x.min()) / (width or 1), width"),
        check_cell("scale", SCALE_TEST, 8),
    ]
    files = {
        "checks/scale.py": SCALE_CHECKS,
        "heights.csv": "cm\n150\n171\n190\n",
        "hidden/secret.csv": "31337\n31339\n31345\n",
    }
    return write_source(course, "04_own", cells, files)
