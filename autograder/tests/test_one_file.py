"""The handout as one notebook, alone in a folder, with no labkit installed."""

import base64
import io
import json
import re
import zipfile
from pathlib import Path

import pytest

from classroom import FIRST, logreg
from devtools.references import assignments, code_exercises, solution
from devtools.sample_class import solved
from environments import environment, execute, text_of
from logreg_grader.authoring.environment import labkit_for_students
from logreg_grader.authoring.one_file import one_file

each_notebook = pytest.mark.parametrize("assignment", assignments(), ids=lambda a: a.name)


@pytest.fixture(scope="module")
def colab(tmp_path_factory):
    # Those versions have no builds for Python 3.14.
    pins = ["-r", Path(__file__).with_name("colab.txt")]
    return environment(tmp_path_factory.mktemp("colab"), *pins, locked=False, python=">=3.11,<3.14")


def loader_of(notebook):
    return next(cell for cell in notebook["cells"] if cell["id"] == "labkit-load")


def solved_file(assignment, answers=None):
    notebook = solved(assignment, answers)
    loader_of(notebook).update(loader_of(json.loads(one_file(assignment))))
    return notebook


@each_notebook
def test_it_runs_on_colabs_versions_blank_and_solved(assignment, colab, tmp_path):
    count = sum(bool(exercise.tests) for exercise in assignment.exercises)
    for passing, notebook in enumerate([json.loads(one_file(assignment)), solved_file(assignment)]):
        cells = execute(notebook, tmp_path, colab)
        assert f"{passing * count} of {count} exercises pass" in text_of(*cells)
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        assert [output.text for output in outputs if output.get("name") == "stderr"] == []


def test_on_colabs_versions_an_argument_that_the_grader_refuses_gets_no_tick(colab, tmp_path):
    assignment = code_exercises()["fit_multinomial"][0]
    answer = solution("fit_multinomial").replace("(C=C", '(multi_class="multinomial", C=C')
    notebook = solved_file(assignment, {"fit_multinomial": answer})
    del notebook["cells"][code_exercises()["fit_multinomial"][1].tests[0] + 1 :]
    said = text_of(execute(notebook, tmp_path, colab)[-1])
    assert said.startswith("! fit_multinomial")
    assert "passes `multi_class` to `LogisticRegression`" in said


@each_notebook
def test_it_is_small_and_folded_and_holds_only_what_is_public(assignment):
    text = one_file(assignment)
    assert len(text.encode()) < 300_000
    cell = loader_of(json.loads(text))
    assert cell["metadata"]["jupyter"]["source_hidden"]
    packed = re.search(r'unpack_labkit\("(.*?)"', "".join(cell["source"]))[1]
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))) as archive:
        held = {name: archive.read(name) for name in archive.namelist()}
    assert held == labkit_for_students() | assignment.public_files


def test_a_students_own_file_of_the_same_name_is_left_alone(tmp_path):
    assignment = next(a for a in assignments() if any(n.endswith(".csv") for n in a.public_files))
    name = next(name for name in assignment.public_files if name.endswith(".csv"))
    (tmp_path / name).write_text("mine")
    show = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None, "id": "x"}
    notebook = json.loads(one_file(assignment))
    notebook["cells"] = [
        loader_of(notebook),
        {**show, "source": f"print(len(open({name!r}).read()))"},
    ]
    assert text_of(execute(notebook, tmp_path)[1]) == f"{len(assignment.public_files[name])}\n"
    assert (tmp_path / name).read_text() == "mine"


def test_the_grader_never_uses_the_set_up_cell(room):
    room.hand_in(solved_file(FIRST), "honest")
    forged = solved_file(FIRST, {"sigmoid": "def sigmoid(z):\n    return z"})
    loader_of(forged)["source"] = re.sub(r'"UEs[^"]+"', '""', "".join(loader_of(forged)["source"]))
    room.hand_in(forged, "forged")
    room.grade()
    assert (room.lost("honest"), room.lost("forged")) == ({}, {"sigmoid": "failed"})
    assert room.row("honest")["notes"] == ""


def test_the_command_asks_which_notebook_and_overwrites_no_work(tmp_path):
    path = tmp_path / "lab.ipynb"
    assert f"--notebook {FIRST.name}" in logreg("handout", path, status=1)
    for _ in range(2):
        logreg("handout", path, "--notebook", FIRST.name)
    assert path.read_text(encoding="utf-8") == one_file(FIRST)
    path.write_text(work := json.dumps(solved_file(FIRST)))
    assert "another name" in logreg("handout", path, "--notebook", FIRST.name, status=1)
    assert path.read_text() == work
