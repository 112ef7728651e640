"""Reading and repairing a notebook, without running it."""

import json
import zipfile
from pathlib import Path

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from traitlets.config import Config

from classroom import FIRST, SECOND, THIRD, cell
from devtools.references import assignments, solution
from devtools.sample_class import blank, code_cell, place_of, solved
from edits import delete, insert, repaired, strip
from logreg_grader.assignment import Assignment
from logreg_grader.authoring.one_file import one_file
from logreg_grader.code_names import names_in
from logreg_grader.errors import Unreadable
from logreg_grader.logical_lines import logical_lines
from logreg_grader.release import STAMP, stamp
from logreg_grader.repair.match import identify
from logreg_grader.repair.read import MAX_CODE_CHARACTERS, read_cells
from logreg_grader.repair.rebuild import repair
from tiny import Tiny, answer, graded

FORMAT_1 = Path(__file__).parent / "fixtures" / "format1.zip"


def identified(notebook, among=None):
    return identify(read_cells(json.dumps(notebook).encode()), among or assignments())


def own_cells(result):
    return [each.source for each in result.cells if each.role in ("extra", "remark")]


def with_functions_of(other):
    return [code_cell(solution(e.name)) for e in other.exercises if e.tests]


@pytest.mark.parametrize("stripped", [False, True])
def test_work_pasted_from_another_lab_does_not_make_the_file_that_lab(stripped):
    all_its_code = [each for each in solved(FIRST)["cells"] if each["cell_type"] == "code"]
    for own in (blank, solved):
        for pasted in (with_functions_of(FIRST), all_its_code):
            notebook = own(SECOND)
            notebook["cells"] += pasted
            if stripped:
                strip("metadata", "id")(notebook)
            assert identified(notebook) == [SECOND]


def test_whole_notebooks_are_both_found_and_bare_answers_are_known():
    assert identified({"cells": solved(FIRST)["cells"] + solved(THIRD)["cells"]}) == [FIRST, THIRD]
    assert identified({"cells": with_functions_of(SECOND)}) == [SECOND]
    helpers = with_functions_of(FIRST)[:2]
    assert identified({"cells": helpers + with_functions_of(SECOND)}) == [SECOND]
    assert identified({"cells": [code_cell("import numpy as np")]}) == []


def test_one_common_function_does_not_make_a_strange_notebook_ours():
    assert identified({"cells": [code_cell(solution("sigmoid")), code_cell("net = 1")]}) == []


def test_a_lab_made_from_a_copy_of_another_is_told_by_its_text(tmp_path):
    def lab(name):
        marks = {"grade": False, "locked": False, "solution": True, "schema_version": 3}
        cells = [nbformat.v4.new_markdown_cell(f"{name}, part {n}", id=f"p{n}") for n in range(3)]
        code = "def f():\n    ### BEGIN SOLUTION\n    return 1\n    ### END SOLUTION"
        cells.append(
            nbformat.v4.new_code_cell(
                code, id="a", metadata={"nbgrader": marks | {"grade_id": "f"}}
            )
        )
        (path := tmp_path / name / f"{name}.ipynb").parent.mkdir()
        nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
        return Assignment(path, Config())

    labs = [lab("one"), lab("two")]
    assert [identified(solved(each), labs) for each in labs] == [[each] for each in labs]


@pytest.mark.parametrize("assignment", assignments(), ids=lambda a: a.name)
def test_the_format_1_handout_keeps_its_answers_and_lacks_the_newer_exercises(assignment):
    with zipfile.ZipFile(FORMAT_1) as archive:
        path = f"course/submitted/samplea_101/{assignment.name}/{assignment.name}.ipynb"
        old = json.loads(archive.read(path))
    typed = {
        marks["grade_id"]: "".join(each["source"])
        for each in old["cells"]
        if (marks := each["metadata"].get("nbgrader", {})).get("solution")
    }
    result = repaired(old, assignment)
    assert identified(old) == [assignment]
    assert result.answers == typed
    assert result.absent == {exercise.name for exercise in assignment.exercises} - typed.keys()
    assert (own_cells(result), result.remarks, result.concerns) == ([], {}, [])


def test_an_answer_may_use_what_only_an_earlier_release_provided():
    notebook = solved(FIRST, {"sigmoid": "def sigmoid(z):\n    return expit(z)"})
    for source in ("from scipy.special import expit", "unused = 1"):
        notebook["cells"].insert(3, code_cell(source) | {"metadata": {STAMP: stamp(source)}})
    result = repaired(notebook)
    assert [c.source for c in result.cells if c.role == "borrowed"] == [
        "from scipy.special import expit"
    ]
    assert own_cells(result) == []


def test_a_deleted_exercise_is_not_taken_for_one_that_was_never_received():
    notebook = solved(FIRST)
    for grade_id in ("accuracy", "check_accuracy", "why_weights_grow"):
        delete(grade_id)(notebook)
    result = repaired(notebook)
    assert result.absent == set()
    assert not {"accuracy", "why_weights_grow"} & result.answers.keys()


@pytest.mark.parametrize("stripped", [False, True])
@pytest.mark.parametrize("handout", [one_file(FIRST), FIRST.release_text], ids=["one file", "zip"])
def test_the_loader_is_never_run_counted_or_shown_but_what_was_added_to_it_is(handout, stripped):
    notebook = json.loads(handout)
    loader = cell(notebook, "labkit_load")
    untouched = "".join(loader["source"])
    loader["source"] = f"import os\n{untouched}\nimport math"
    copies = MAX_CODE_CHARACTERS // len(one_file(FIRST)) + 2
    notebook["cells"] += [{**loader, "source": untouched}] * copies
    if stripped:
        strip("metadata", "id")(notebook)
    result = repaired(notebook)
    assert [text.split() for text in own_cells(result)] == [["import", "os", "import", "math"]]
    assert not any("labkit.load" in each.source for each in result.cells if each.runs)
    assert result.remarks == {}


def test_an_edit_to_a_provided_cell_stands_unless_the_cell_is_locked():
    notebook = solved(FIRST)
    shown = next(index for index, slot in enumerate(FIRST.slots) if slot.role == "show")
    for index, after in [(shown, 1), (place_of(notebook, "setup"), -1)]:
        notebook["cells"][index]["source"] = f"mine = {index}"
        cells = repaired(notebook).cells
        assert cells[[c.slot for c in cells].index(index) + after].source == f"mine = {index}"


@pytest.mark.parametrize(
    ("counts", "tick", "chosen"),
    [
        ((1, 2), 3, 1),
        ((2, 1), 3, 0),
        ((1, None), 2, 0),
        ((1, 9), 2, 0),
        # The second may have been run as number 2.
        ((1, 9), 3, 1),
        # A pasted copy keeps its count.
        ((1, 1), 2, 1),
        ((2, 1), None, 1),
    ],
)
def test_a_saved_tick_chooses_between_definitions_only_where_the_counts_are_sure(
    counts, tick, chosen
):
    drafts = [f"def sigmoid(z):\n    return {number}" for number in (0, 1)]
    notebook = solved(FIRST, {"sigmoid": drafts[0]})
    insert("check_sigmoid", drafts[1])(notebook)
    for number, count in enumerate(counts):
        notebook["cells"][place_of(notebook, "sigmoid") + number]["execution_count"] = count
    output = {"data": {"text/plain": ["✓ `sigmoid` passes." if tick else "✗ `sigmoid` fails."]}}
    cell(notebook, "check_sigmoid").update(execution_count=tick or 3, outputs=[output])
    result = repaired(notebook)
    assert result.answers["sigmoid"] == drafts[chosen]
    assert result.ticked == ({"sigmoid"} if tick else set())


def test_one_exercises_answer_is_not_lent_to_another_that_asks_for_the_same_name(tmp_path):
    cells = [
        each
        for q in "ab"
        for each in (answer(q, "choice = 1"), graded(f"t{q}", "assert choice == 1"))
    ]
    tiny = Tiny(tmp_path, cells)
    assert repaired(tiny.notebook(a=None), tiny.assignment).answers.keys() == {"b"}
    assert repaired(tiny.notebook(b=None), tiny.assignment).answers.keys() == {"a"}


def test_a_clean_notebook_runs_none_of_the_cells_that_only_show():
    for assignment in assignments():
        result = repaired(solved(assignment), assignment)
        assert {each.role for each in result.cells if each.runs} == {"provided", "answer", "test"}


@pytest.mark.parametrize(
    ("source", "sets", "reads"),
    [
        ("X = X[:n]", "X", "X n"),
        ("def f(X, rate=rate):\n    m = len(X)\n    return g(m)", "f", "rate len g"),
        ("rows = [r for r in rows if r > cut]", "rows", "rows cut"),
        ("%%time\na = b", "a", "b"),
        ("def f():\n    !echo it's (\n    y = %time g()\n    return y", "f", "g"),
        ("files = !ls\nfiles?", "files", ""),
        ("%%writefile mine.py\nimport os", "mine.py os", "os.py"),
        ("%run -i mine.py", "*", "mine.py"),
        ("def f(:", "f", ""),
    ],
)
def test_the_names_that_a_cell_sets_and_reads(source, sets, reads):
    assert (names_in(source).sets, names_in(source).reads) == ({*sets.split()}, {*reads.split()})


@given(st.text("a =!%?#'\"()\\\n"))
def test_logical_lines_lose_nothing(source):
    assert "".join(line.text for line in logical_lines(source)) == source


@pytest.mark.parametrize("unit", ["!echo hi\nx = 1\n", "def f{}(): g\n", '"""a""" ', "![", "<img "])
def test_a_long_and_awkward_cell_is_read(unit):
    """Each of these takes many minutes where reading is quadratic."""
    notebook = solved(FIRST)
    source = "".join(unit.format(n) for n in range(200_000 // len(unit)))
    insert(None, source)(notebook)
    notebook["cells"].append({"cell_type": "markdown", "source": source})
    assert repaired(notebook).answers == repaired(solved(FIRST)).answers


json_values = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda x: st.lists(x) | st.dictionaries(st.text(), x),
    max_leaves=5,
)


@given(
    st.lists(
        st.fixed_dictionaries(
            {}, optional=dict.fromkeys(["cell_type", "source", "id", "metadata"], json_values)
        )
    ),
    st.randoms(),
)
def test_no_junk_among_the_cells_loses_an_answer(junk, chance):
    notebook = solved(FIRST)
    for each in junk:
        notebook["cells"].insert(chance.randrange(len(notebook["cells"])), each)
    answers = repair(read_cells(json.dumps(notebook).encode()), FIRST).answers
    assert all(cell(solved(FIRST), e.name)["source"] in answers[e.name] for e in FIRST.exercises)


@given(st.binary())
def test_arbitrary_bytes_are_refused_with_a_cause(content):
    with pytest.raises(Unreadable):
        read_cells(content)
