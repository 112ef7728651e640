"""The built package, installed away from the checkout, and the handout that it writes."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from classroom import FIRST, TRUST
from devtools.references import assignments, solution
from devtools.sample_class import hand_in, solved
from logreg_grader.bundled_files import ROOT

UV = Path(sys.executable).with_name("uv")


def run(*command, cwd=ROOT):
    environment = {k: v for k, v in os.environ.items() if k != "VIRTUAL_ENV"}
    environment["PATH"] = f"{Path(command[0]).parent}{os.pathsep}{environment['PATH']}"
    subprocess.run(command, cwd=cwd, env=environment, check=True)


def environment(folder, *packages):
    """The locked versions of just these packages and what they need."""
    run(
        UV,
        "export",
        "-q",
        "--frozen",
        "--no-hashes",
        "--no-emit-project",
        "-o",
        folder / "locked.txt",
    )
    run(UV, "venv", "-q", "--python", sys.executable, folder / "venv")
    run(
        UV,
        "pip",
        "install",
        "-q",
        "--python",
        folder / "venv",
        "-c",
        folder / "locked.txt",
        *packages,
        cwd=folder,
    )
    return next((folder / "venv").glob("[bS]*/python*")).parent


def test_wheel_and_handout(room, tmp_path_factory):
    office, desk = tmp_path_factory.mktemp("office"), tmp_path_factory.mktemp("학생 책상")
    run(UV, "build", "-q", "--out-dir", office)
    logreg = environment(office, *office.glob("*.whl")) / "logreg"

    (installed,) = (office / "venv").rglob(f"{FIRST.name}.ipynb")
    peek = f"open({str(installed)!r}).read()\n{solution('sigmoid')}"
    hand_in(room.submissions, "peeks", FIRST.name, solved(FIRST, {"sigmoid": peek}))
    for assignment in assignments():
        room.hand_in(solved(assignment), assignment=assignment)
    run(logreg, "grade", room.submissions, "--course", room.course, *TRUST, cwd=office)
    assert room.row()["total"] == "255"
    assert TRUST or "PermissionError" in room.marks("peeks")["sigmoid"]["hint"]

    run(logreg, "handout", "handout.zip", cwd=office)
    with zipfile.ZipFile(office / "handout.zip") as handout:
        handout.extractall(desk)
        assert not any(b"BEGIN SOLUTION" in handout.read(name) for name in handout.namelist())
    folder = desk / "logreg-lab"
    assert {p.name for p in folder.iterdir()} == {
        "LICENSE",
        "README.md",
        "data",
        "environment.yml",
        "notebooks",
    }
    student = environment(desk, "ipywidgets", "jupyterlab", "matplotlib", "numpy", "scikit-learn")
    with pytest.raises(subprocess.CalledProcessError):
        run(student / "python", "-c", "import logreg_grader")
    for assignment in assignments():
        path = folder / "notebooks" / f"{assignment.name}.ipynb"
        assert path.read_text(encoding="utf-8") == assignment.release_text
        run(student / "jupyter", "execute", path, cwd=desk)
