"""The notebooks as students get them."""

import json
import re
import shutil
import subprocess
import sys
import tomllib

import nbformat
import numpy as np
import pytest
import yaml
from sklearn.datasets import load_breast_cancer, load_iris

from classroom import FIRST, cell
from devtools.printed import with_printed_outputs
from devtools.references import assignments, code_exercises, solution
from devtools.release import release_into
from devtools.sample_class import solved
from environments import execute, text_of
from labkit import datasets
from logreg_grader.authoring.checks import is_recorded
from logreg_grader.authoring.validate import require_tests_can_fail, validate
from logreg_grader.bundled_files import ROOT
from logreg_grader.sandbox.limits import Limits
from logreg_grader.sandbox.visible import visible_files

each_notebook = pytest.mark.parametrize("assignment", assignments(), ids=lambda a: a.name)


NOTEBOOKS = ROOT / "notebooks"


@each_notebook
def test_what_is_committed_is_a_fresh_release(assignment):
    assert is_recorded(assignment)
    fresh = assignment.public_files | {f"{assignment.name}.ipynb": assignment.release_text.encode()}
    assert {name: (NOTEBOOKS / name).read_bytes() for name in fresh} == fresh


@each_notebook
def test_our_sources_pass_what_an_instructors_must(assignment, pool):
    for step in (validate, require_tests_can_fail):
        assert step(assignment, pool, Limits(), visible_files([])) is None


def test_nothing_under_notebooks_is_secret():
    shipped = "\n".join(
        path.read_text(encoding="utf-8")
        for path in NOTEBOOKS.rglob("*")
        if path.suffix in (".py", ".json", ".toml")
    )
    for path in (ROOT / "notebooks").glob("*.ipynb"):
        cells = nbformat.read(path, as_version=4).cells
        assert not any(c.get("outputs") for c in cells)
        shipped += "\n".join(c.source for c in cells)
    assert not re.search(r"BEGIN (SOL|HIDDEN)|Marking scheme|Model answer|hidden_tests", shipped)
    for name in code_exercises():
        body = re.search(r"BEGIN SOLUTION(.*)### END", solution(name), re.DOTALL)[1]
        longest = max((line.strip() for line in body.splitlines()), key=len)
        assert _bare(longest.removeprefix("return ")) not in _bare(shipped), name


def _bare(code):
    return re.sub(r"[\s_'\"]", "", code)


@each_notebook
def test_points_are_as_the_text_says(assignment):
    assert assignment.max_points == 100
    assert sum(slot.points for slot in assignment.slots if slot.role == "test") == 85
    for exercise in assignment.exercises:
        points = sum(slot.points for slot in assignment.graded_slots(exercise))
        assert f"({points:g} points)" in assignment.slots[exercise.slot - 1].source
        answer = assignment.slots[exercise.slot]
        if exercise.manual:
            assert (
                sum(map(int, re.findall(r"^- (\d+) point", answer.source, re.MULTILINE))) == points
            )
        else:
            assert "# TODO: " in answer.released


@each_notebook
def test_untouched_notebook_runs_to_the_end_in_single_lines(assignment):
    cells = execute(assignment.released, NOTEBOOKS)
    for slot, executed in zip(assignment.slots, cells, strict=True):
        if slot.role == "test":
            assert re.fullmatch(r"○ \w+: not answered yet.*", text_of(executed))
        elif re.search(r"^if ready", slot.source, re.MULTILINE):
            assert re.fullmatch(r"○ This cell waits for `\w+`.*", text_of(executed))
    assert text_of(cells[-2]).startswith("0 of ")


@each_notebook
def test_running_cells_again_and_backwards_changes_nothing(assignment):
    notebook = solved(assignment)
    code = [
        {**c, "id": f"c{n}"} for n, c in enumerate(notebook["cells"]) if c["cell_type"] == "code"
    ]
    notebook["cells"] = code + [{**c, "id": f"{c['id']}-again"} for c in reversed(code)]
    cells = execute(notebook, NOTEBOOKS)
    assert list(map(text_of, cells[: len(code)])) == list(map(text_of, cells[len(code) :]))[::-1]
    assert not any(o.get("name") == "stderr" for c in cells for o in c.outputs)


@each_notebook
@pytest.mark.parametrize("tampered", [False, True])
def test_nbval_compares_what_the_sources_print(assignment, tampered, tmp_path):
    notebook = with_printed_outputs(assignment)
    if tampered:
        printing = next(c for c in notebook.cells if any("text" in o for o in c.get("outputs", [])))
        printing.outputs[0].text = re.sub(r"\d", "7", printing.outputs[0].text, count=1)
        del notebook.cells[notebook.cells.index(printing) + 1 :]
    shutil.copytree(assignment.folder, tmp_path, dirs_exist_ok=True)
    nbformat.write(notebook, tmp_path / "source.ipynb")
    # Pictures differ between machines; their descriptions, with their numbers, are compared.
    (tmp_path / "conftest.py").write_text(
        "def pytest_collectstart(collector):\n"
        "    if hasattr(collector, 'skip_compare'):\n"
        "        collector.skip_compare += ('text/html',)\n"
    )
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "source.ipynb"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == tampered, done.stdout


def test_release_keeps_typed_answers(tmp_path):
    release_into(tmp_path, FIRST, tmp_path / "saved")
    release_into(tmp_path, FIRST, tmp_path / "saved")
    assert not (tmp_path / "saved").exists()
    path = tmp_path / f"{FIRST.name}.ipynb"
    notebook = json.loads(path.read_text(encoding="utf-8"))
    cell(notebook, "sigmoid")["source"] = "my afternoon's work"
    for typed in (json.dumps(notebook), "not even JSON"):
        path.write_text(typed)
        release_into(tmp_path, FIRST, tmp_path / "saved")
        assert typed in [saved.read_text() for saved in (tmp_path / "saved").iterdir()]
        assert path.read_text(encoding="utf-8") == FIRST.release_text


@pytest.mark.parametrize(
    ("ours", "theirs"), [(datasets.iris, load_iris), (datasets.breast_cancer, load_breast_cancer)]
)
def test_data_equals_scikit_learns(ours, theirs, monkeypatch):
    monkeypatch.chdir(NOTEBOOKS)
    np.testing.assert_array_equal(ours().X, theirs().data)
    np.testing.assert_array_equal(ours().y, theirs().target)
    assert ours().feature_names == list(theirs().feature_names)


def test_conda_environment_is_in_step_with_pyproject():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    conda = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    students = project["dependencies"][:5]
    assert [name.replace("-base", "") for name in conda] == [
        f"python{project['requires-python']}",
        *students,
    ]
    guide = (ROOT / "docs" / "students.md").read_text(encoding="utf-8")
    assert all(f'"{requirement}"' in guide for requirement in students)
