"""The built package, installed away from the checkout, and the handout that it writes."""

import json
import re
import shlex
import zipfile

from classroom import FIRST, TRUST
from devtools.references import assignments, solution
from devtools.sample_class import hand_in, solved
from environments import UV, environment, execute, run, text_of
from own_source import RIGHT, SCALE_ANSWERS, answered, unzipped, write_fourth_notebook


def test_an_installed_course_with_a_fourth_notebook(room, tmp_path_factory):
    office, desk = tmp_path_factory.mktemp("office"), tmp_path_factory.mktemp("학생 책상")
    run(UV, "build", "-q", "--out-dir", office)
    logreg = environment(office, *office.glob("*.whl")).with_name("logreg")
    course = ["--course", room.course]

    run(logreg, "handout", "lab.zip", *course, cwd=office)
    source = write_fourth_notebook(room.course)
    run(logreg, "handout", "lab.zip", *course, cwd=office)
    with zipfile.ZipFile(office / "lab.zip") as handout:
        everything = b"".join(map(handout.read, handout.namelist()))
    assert not re.search(
        rb"BEGIN SOLUTION|31337|near_solution|x\.min\(\)|nearly all of", everything
    )

    # The environment that the handout's own read-me asks for.
    notebooks = unzipped(office / "lab.zip", desk)
    guide = (notebooks.parent / "README.md").read_text(encoding="utf-8")
    packages = shlex.split(re.search(r"^pip install (.*)", guide, re.MULTILINE)[1])
    python = environment(desk, *packages, locked=False)
    run(python, "-m", "jupyterlab", "--version", cwd=desk)
    found = "import importlib.util as u; print(u.find_spec('labkit'), u.find_spec('logreg_grader'))"
    assert run(python, "-c", found, cwd=desk) == "None None\n"
    for assignment in assignments():
        path = notebooks / f"{assignment.name}.ipynb"
        assert path.read_text(encoding="utf-8") == assignment.release_text
        shown = text_of(*execute(solved(assignment), notebooks, python))
        assert re.search(r"(\d+) of \1 exercises pass", shown)

    own = {s: answered(notebooks / "04_own.ipynb", scale=code) for s, code in SCALE_ANSWERS.items()}
    shown = {student: execute(own[student], notebooks, python)[-1] for student in own}
    assert text_of(shown["right"]).startswith("✓ scale")
    assert re.search(r"✓ Level 1, for 75%.*\n.*○ Level 2", text_of(shown["partly"]))
    assert "Do you divide by the largest value?" in text_of(shown["slip"])
    assert "Find the smallest value first." in json.dumps(shown["slip"])

    (installed,) = (office / "venv").rglob(f"{FIRST.name}.ipynb")
    for student, path in [("nosy", source / "hidden/secret.csv"), ("near", "hidden/secret.csv")]:
        own[student] = answered(notebooks / "04_own.ipynb", scale=peeking(path, "scale", RIGHT))
    for student, notebook in own.items():
        hand_in(room.submissions, student, "04_own", notebook)
    sigmoid = peeking(installed, "sigmoid", solution("sigmoid"))
    room.hand_in(solved(FIRST, {"sigmoid": sigmoid}), "peeks")
    named = ["--notebook", "04_own", "--notebook", FIRST.name]
    run(logreg, "grade", room.submissions, *course, *named, *TRUST, cwd=office)
    marks = {student: room.marks(student)["scale"] for student in own}
    assert [marks[s]["points"] for s in ("right", "partly", "slip", "near")] == ["8", "6", "0", "8"]
    assert "Do you divide by the largest value?" in marks["slip"]["hint"]
    assert TRUST or (marks["nosy"]["points"], room.lost("peeks")) == ("8", {})


def peeking(path, name, right):
    """An answer that is right only if the file is out of reach."""
    return f"{right}\nimport contextlib\nwith contextlib.suppress(OSError):\n    {name} = open({str(path)!r})"
