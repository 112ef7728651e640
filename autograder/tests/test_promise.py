"""A right result gets no tick if it rests on something that the grader will not have."""

import copy
import json
import sys
import warnings

import pytest
from jupyter_client.manager import start_new_kernel

from devtools.diagnose import shown
from devtools.references import code_exercises, notebook_with, solution
from labkit import Case
from labkit.checking.calls import Checker
from labkit.checking.probing import libraries
from logreg_grader.authoring import environment

DOUBT = "right here, but it may earn no marks"
FIT = "def fit_multinomial(X, y, C=100):\n    return LogisticRegression({}C=C, tol=1e-10, max_iter=10_000).fit(X, y)"
SIGMOID = "def sigmoid(z):\n    {}\n    return 1 / (1 + np.exp(-z))"


@pytest.fixture
def newer_grader(monkeypatch):
    """A stand-in for a later release of each library. test_one_file.py tries real older ones."""
    described = copy.deepcopy(libraries.grader())
    described["versions"] = dict.fromkeys(described["versions"], "99.0")
    models = described["api"]["sklearn.linear_model"]
    models["LogisticRegression"] = models["LogisticRegression"].replace(" warm_start", "")
    del described["api"]["numpy"]["inf"], described["api"]["numpy:ndarray"]["copy"]
    monkeypatch.setattr(libraries, "grader", lambda: described)


@pytest.mark.parametrize(
    ("name", "code", "cause"),
    [
        ("fit_multinomial", FIT.format("warm_start=False, "), "passes `warm_start` to `LogisticRegression`"),
        ("sigmoid", SIGMOID.format("best = np.inf"), "Line 2 uses `inf`"),
        ("sigmoid", SIGMOID.format("z = np.asarray(z).copy()"), "uses `copy`"),
        ("sigmoid", "import warnings\n" + SIGMOID.format("warnings.warn('soon an error', DeprecationWarning)"), "soon an error"),
        ("fit_multinomial", FIT.format(""), None),
        ("sigmoid", SIGMOID.format("pass"), None),
    ],
)  # fmt: skip
def test_what_a_newer_library_refuses_is_told_at_once(newer_grader, name, code, cause):
    text = shown(name, code)
    assert (DOUBT in text and cause in text) if cause else text.startswith("✓"), text


def test_a_warning_is_no_doubt_where_the_grader_has_the_same_versions(monkeypatch):
    current = json.loads(environment.described())
    monkeypatch.setattr(libraries, "grader", lambda: current)
    code = "import warnings\n" + SIGMOID.format("warnings.warn('one day', FutureWarning)")
    assert shown("sigmoid", code).startswith("✓")


@pytest.mark.parametrize(
    "use", ["import my_tools\n" + SIGMOID.format("my_tools.ONE"), SIGMOID.format("import my_tools")]
)
def test_a_package_that_only_the_student_has(use, tmp_path, monkeypatch):
    (tmp_path / "my_tools.py").write_text("ONE = 1")
    monkeypatch.syspath_prepend(tmp_path)
    assert "`my_tools`, which the grader does not have" in shown("sigmoid", use)
    assert shown("sigmoid", "import my_tools\n" + SIGMOID.format("pass")).startswith("✓")
    del sys.modules["my_tools"]


def test_a_file_that_only_the_student_has(tmp_path, monkeypatch):
    (tmp_path / "one.txt").write_text("1")
    monkeypatch.chdir(tmp_path)
    assert "the file `one.txt`" in shown("sigmoid", SIGMOID.format("np.loadtxt('one.txt')"))


def test_a_list_kept_between_calls_is_found_with_a_single_case():
    code = "kept = []\ndef accuracy(a, b):\n    kept.append(a + b)\n    return kept"
    names = notebook_with("accuracy", code)
    checker = Checker.of(names)
    case = Case("two numbers", {"a": 1, "b": 2}, [3])
    checker.use_cases("accuracy", [case])
    verdict, said = checker.self_check("accuracy")
    assert verdict.status == "doubtful"
    assert "It uses `kept` from outside" in str(said[0])


@pytest.mark.parametrize("name", ["c_sweep", "choose_c"])
def test_lists_above_a_function_that_fits_models(name):
    made = next(line for line in solution(name).splitlines() if line.endswith("[]"))
    assert "keeps its content between calls" in shown(
        name, f"{made.strip()}\n{solution(name).replace(made, '')}"
    )


def test_names_that_only_the_kernel_remembers():
    manager, client = start_new_kernel(cwd=code_exercises()["sigmoid"][0].folder)

    def run(cell, code, deleted=()):
        """As JupyterLab sends it."""
        metadata = {"cellId": cell, "deletedCells": list(deleted)}
        request = client.session.msg(
            "execute_request", {"code": code, "silent": False}, metadata=metadata
        )
        client.shell_channel.send(request)
        texts = []
        while True:
            message = client.get_iopub_msg(timeout=120)
            if message["parent_header"].get("msg_id") == request["header"]["msg_id"]:
                texts.append(message["content"].get("data", {}).get("text/plain", ""))
                if message["content"].get("execution_state") == "idle":
                    return "".join(texts)

    def check(**options):
        return run("check", 'labkit.check("sigmoid")', **options)

    answer = "def sigmoid(z):\n    return ONE / (ONE + power(-z))"
    try:
        run("first", "import labkit\nimport numpy as np\nlabkit.load('any')")
        run("helper", "def power(z):\n    return np.exp(z)")
        run("answer", f"ONE = 1\n{answer}")
        assert check().startswith("✓")
        assert "needs `power`, and no cell sets that" in check(deleted=["helper"])
        run("again", "from numpy import exp as power")
        run("answer", answer)
        assert "needs `ONE`, and no cell sets that" in check()
        run("above", "ONE = 2")
        run("below", "ONE = 1")
        assert "`ONE`, which several cells set" in check()
        assert check(deleted=["above"]).startswith("✓")
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_the_shipped_description_is_that_of_its_versions():
    shipped, here = libraries.grader(), json.loads(environment.described())
    assert {"numpy", "pandas", "seaborn", "math"} <= set(shipped["packages"]) & set(
        here["packages"]
    )
    with warnings.catch_warnings(action="ignore"):
        assert (
            here["api"]["sklearn.linear_model"] == environment.signatures()["sklearn.linear_model"]
        )
    assert "IterativeImputer" in here["api"]["sklearn.impute"]
    assert "multi_class" not in here["api"]["sklearn.linear_model"]["LogisticRegression"]
