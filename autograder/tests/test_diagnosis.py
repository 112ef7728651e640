"""What a failed check says, and that looking for the cause does no harm."""

import json
import re
import string
import tomllib
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest

from devtools.diagnose import shown
from devtools.references import notebook_with, solution
from labkit import Case, Exercise, few_prints
from labkit.checking import display, exceptions, relations
from labkit.checking.calls import Checker
from labkit.checking.compare import Trials
from labkit.checking.probing import edits, search
from labkit.checking.probing.explain import explain
from labkit.checking.verdict import CheckFailed, assess
from logreg_grader.authoring.run_solutions import _record


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    monkeypatch.setattr(search, "SECONDS", 60)
    monkeypatch.setattr(search, "SECONDS_WITH_FITS", 60)


@pytest.fixture
def bundles(monkeypatch):
    seen = []
    monkeypatch.setattr(display, "display", lambda bundle, raw: seen.append(bundle))
    return seen


def answer(name, *lines):
    header = re.search(rf"def {name}\(.*\):", solution(name))[0]
    return "\n    ".join([header, *lines])


COST = "return np.mean(-y * np.log(p) - (1 - y) * np.log(1 - p))"
P = "p = sigmoid(X @ w + b)"
# The exercise, the body of the answer, and what its check must say, in this order.
SLIPS = [
    ("compute_cost", [P, COST.replace("mean", "sum")], ["exactly 6 times", "a sum, where a mean", "line 3"]),
    ("compute_cost", [P, COST.replace("(1 - y)", "1-y")], ["line 3", "brackets"]),
    ("compute_cost", ["p = sigmoid(X @ w) + b", COST], ["first `nan`", "`np.log(1 - p)`", "line 2", "brackets"]),
    ("compute_cost", [P, COST.replace("1 - p", "p-1")], ["first `nan`", "`p-1` is an array with values from -0."]),
    ("compute_cost", ["p = sigmoid(X @ w)", COST.replace("mean", "sum")], ["Two small changes", "line 2", "line 3"]),
    ("compute_cost", [P, "return -np.sum(y * np.log(p))"], ["class 0 add nothing", "second mistake"]),
    ("probabilities", ["return model.predict_prob(X[:5])"], ["similar name does exist: `predict_proba`"]),
    ("labels", ["out = []", "for row in P:", "    best = row.argmax()", "    out.append(best)", "return np.array(out)"], ["column positions"]),
    ("predict", ["return 1 * (sigmoid(np.sum(X * w) + b) >= 0.5)"], ["`np.sum(X * w)`", "`axis`", "one number"]),
    ("predict", ["for row in X:", "    if row @ w + b >= 0:", "        return 1", "    else:", "        return 0"], ["loop in line 2", "first pass", "one number"]),
    ("predict", ["m, n = X.shape", "return 1 * (X @ w + b >= 0)"], ["Line 2", "one flat row, of shape (n,)"]),
    ("compute_gradient", ["e = sigmoid(X @ w + b) - y", "return X @ e / len(y), e.mean()"], ["`X` is an array of shape (6, 2) and `e` is an array of shape (6,)"]),
    ("fit_1d", ["return gradient_descent(x.reshape(-1, 1), y, 0, 0, 0.1, num_iters)"], ["Is an array needed?"]),
    ("fit_2d", ["w, b, J = np.zeros(X.shape[1]), 0, []", "gradient_descent(X, y, w, b, 0.1, num_iters)", "return w, b, J"], ["line 3", "Do you keep that?", "is (0,). It should be (20,)"]),
    ("probabilities", ["return model.predict_proba(X[:5, :1])"], ["one number of columns"]),
    ("sigmoid", ["print(1 / (1 + np.exp(-z)))"], ["returns `None`", "Your code printed", "0.11"]),
    ("split", ["return train_test_split(X, y)[:2] + [y, y]"], ["another result", "seed"]),
    ("split", ["return train_test_split(X, y, random_state=seed)"], ["does not get `test_size` and `stratify`"]),
    ("scale", ["s = StandardScaler().fit(X_train)", "return s.transform(X_train, X_test)"], ["takes `X_test` for its setting `copy`"]),
    ("scale", ["return StandardScaler.fit(X_train)"], ["the class `StandardScaler` itself"]),
    ("confusion", ["return confusion_matrix(y_pred, y_true)"], ["changed places"]),
    ("threshold", ["p_malignant.reverse()"], ["`p_malignant` is an array of shape (13,)", "belongs to lists"]),
    ("threshold", ["for t in np.linspace(1, 0, 101):", "    if np.mean(p_malignant[y == 0] >= t) >= target:", "        return t"], ["not the probability of any malignant"]),
    ("threshold", ["p = p_malignant[y == 0]", "for t in p:", "    if np.mean(p >= t) >= target:", "        return t"], ["In which order"]),
    ("labels", ["return np.argmax(P, axis=0)"], ["Which `axis`"]),
    ("fit_ovr", ["return OneVsRestClassifier(LogisticRegression(C=C)).fit(X, y)"], ["`tol` and `max_iter`"]),
    ("fit_multinomial", ["return LogisticRegression(C=C)"], ["returned a `LogisticRegression`", "call `fit`"]),
    ("choose_c", ["cross_val_score(make_pipeline(StandardScaler, LogisticRegression()), X_train, y_train)"], ["got estimator class", "`()`"]),
]  # fmt: skip


@pytest.mark.parametrize(("name", "body", "parts"), SLIPS)
def test_a_slip_is_told_with_its_evidence(name, body, parts):
    text = shown(name, answer(name, *body))
    assert re.search(".*".join(map(re.escape, parts)), text, re.DOTALL), text


@pytest.mark.parametrize(
    ("name", "body", "said", "unsaid"),
    [
        ("sigmoid", ["return 1 / 1 + np.exp(z)"], "line 2, at `1 / 1`.\n", "between 0 and 1"),
        ("threshold", ["for t in sorted(p_malignant):", "    if np.mean(p_malignant[y == 0] >= t) >= target:", "        return t"], "In which order", "benign"),
    ],
)  # fmt: skip
def test_weaker_evidence_is_silent_after_an_edit(name, body, said, unsaid):
    text = shown(name, answer(name, *body))
    assert said in text
    assert unsaid not in text


def test_an_edit_that_passes_is_not_shown():
    text = shown(
        "sigmoid",
        answer("sigmoid", "return 2 / (1 + np.exp(-z))"),
    )
    assert "One small change in line 2" in text
    assert "1 / (1" not in text


def test_edits_end_though_they_make_a_loop_endless_and_leave_nothing_behind():
    body = ["i = hits = 0", "while i < len(y_true):", "    hits += 3 * (y_true[i] == y_pred[i])"]
    body += ["    i += 1", "calls.append(np.random.rand())", "return (hits / len(y_true)) ** 1.7"]
    names = notebook_with("accuracy", "calls = []\n" + answer("accuracy", *body))
    function, before = names["accuracy"], set(names)
    np.random.seed(5)
    assert Checker.of(names).self_check("accuracy")[0].status == "failed"
    assert (set(names), names["accuracy"]) == (before, function)
    # Hundreds of edited copies have run, and only the function itself appends.
    assert len(names["calls"]) <= 5
    assert np.random.rand() in np.random.RandomState(5).rand(7)


def test_code_that_writes_a_file_is_not_edited(tmp_path):
    log = tmp_path / "log"
    body = [f"with open({str(log)!r}, 'a') as file:", "    file.write('x')", "return 0.123"]
    assert "small change" not in shown("accuracy", answer("accuracy", *body))
    assert len(log.read_text()) <= 5


def test_prints_show_under_a_failed_check_and_do_not_flood_it(bundles):
    code = answer("accuracy", "for i in range(10_000):", "    print('<b>', i)", "return 0")
    exec('check("accuracy")', notebook_with("accuracy", code))
    assert bundles[0]["text/plain"].endswith("<b> 9\n    ... and 9,990 more lines")
    assert "&lt;b&gt; 9" in bundles[0]["text/html"]


def test_few_prints_keeps_the_first_lines_even_if_the_block_raises(capsys):
    with pytest.raises(ZeroDivisionError), few_prints():
        for step in range(500, -1, -1):
            print(step, 500 // step)
    assert capsys.readouterr().out.splitlines()[9:] == ["491 1", "... and 490 more lines"]


def test_an_exception_is_shown_at_the_students_own_line(bundles):
    code = answer("fit_2d", "w = np.zeros(7)", "return gradient_descent(X, y, w, 0, 0.1, 5) # <b>")
    exec('check("fit_2d")', notebook_with("fit_2d", code))
    assert "Line 3: `return gradient_descent(X, y, w, 0, 0.1, 5)" in bundles[0]["text/plain"]
    assert "<b>" not in bundles[0]["text/html"]


def test_the_check_names_an_earlier_exercise_at_fault(bundles):
    names = notebook_with("gradient_descent")
    assert eval('ready("gradient_descent")', names)
    exec("def sigmoid(z):\n    return 1 / (1 + np.exp(z))", names)
    assert not eval('ready("gradient_descent")', names)
    exec('check("gradient_descent")', names)
    assert "it uses `sigmoid`" in bundles[-1]["text/plain"]


def test_hints_open_one_at_a_time(bundles):
    names = notebook_with("sigmoid", "pass")
    exec('from labkit import hint\nhint("sigmoid", 2)\ncheck("sigmoid")', names)
    hints = Checker.of(names).exercise("sigmoid").hints
    assert bundles[0]["text/plain"] == f"Hint 2 of 3: {hints[1]}"
    assert bundles[1]["text/html"].endswith("</details>" * 3 + "</div>")


@pytest.mark.parametrize("last_line", [COST.replace("np.log", "np.log10"), "raise ValueError(X)"])
def test_a_hidden_test_says_nothing_that_the_function_got_or_made(last_line):
    given = np.array([[1.234], [5.678]]), np.array([0, 1]), np.array([0.5]), 0.0
    cost = notebook_with("compute_cost")["compute_cost"](*given)
    names = notebook_with("compute_cost", answer("compute_cost", P, last_line))
    with pytest.raises(CheckFailed) as caught:
        exec(
            "from labkit import check_hidden\ncheck_hidden('compute_cost', given, cost)",
            {**names, "given": given, "cost": cost},
        )
    assert len(caught.value.verdict.messages) == 2
    assert not re.search(r"\d\.\d", repr(caught.value.verdict.messages) + str(caught.value))


def test_grading_stops_calling_once_it_knows_enough():
    names, calls = notebook_with("sigmoid"), []
    exercise = Checker.of(names).exercise("sigmoid")
    for wrong, most in [(lambda z: z + 0.123, 1), (lambda z: 1 / (1 + np.exp(z)), 2)]:
        calls.clear()
        counted = {"sigmoid": lambda z, wrong=wrong: calls.append(z) or wrong(z)}
        assert assess(exercise, counted, {}, grading=True).status == "failed"
        assert len(calls) == most


SPECIES = pd.Series(["b", "a", "b"])


@pytest.mark.parametrize(
    ("reference", "right", "wrong"),
    [
        (np.array(["yes", "no"]), ["yes", "no"], ["no", "no"]),
        ("1", np.str_("1"), 1),
        ({"n": 3, "name": "a", "w": [0.5, 1]}, {"w": np.array([0.5, 1]), "name": "a", "n": 3.0}, {"n": 3}),
        (SPECIES.value_counts(), {"a": 1, "b": 2}, pd.Series({"a": 2, "b": 1})),
        (pd.DataFrame({"x": [0.1, np.nan], "s": ["a", "b"]}), pd.DataFrame({"s": ["a", "b"], "x": [0.1, np.nan]}), pd.DataFrame({"x": [0.1, 0], "s": ["a", "b"]})),
    ],
)  # fmt: skip
def test_text_dicts_and_tables_are_checked_without_observe(reference, right, wrong, bundles):
    recorded = _record(Exercise("f", [Case("nothing", {})]), {"f": lambda: reference}, [])
    expect = json.loads(json.dumps(recorded["expected"][0]))
    exercise = Exercise("f", [Case("nothing", {}, expect)])
    assert Trials(exercise, lambda: right).first_failure() is None
    display.show_verdict(assess(exercise, {"f": lambda: wrong}, {}), [], [], [])
    assert bundles[0]["text/plain"].startswith("✗ f: wrong result on nothing.")


@pytest.mark.parametrize(
    ("wrong", "got"),
    [({"b": "x", "a": 0.5}, "a: 0.5, b: 'x'"), (pd.Series({"a": 2}), "a: 2"), ({}, "{}")],
)
def test_a_labelled_result_is_shown_by_its_labels(wrong, got, bundles):
    exercise = Exercise("f", [Case("nothing", {}, {"a": 2, "b": 1})])
    verdict = assess(exercise, {"f": lambda: wrong}, {})
    display.show_verdict(verdict, explain(verdict, []), [], [])
    text = bundles[0]["text/plain"]
    assert text.endswith(f"expected  a: 2, b: 1\n  got       {got}")
    assert "shape" not in text


def test_every_sentence_is_worded_and_every_wording_is_used():
    wording = tomllib.loads((files("labkit") / "wording.toml").read_text(encoding="utf-8"))
    code = "".join(path.read_text(encoding="utf-8") for path in files("labkit").rglob("*.py"))
    tabled = {*exceptions._MEANINGS, *relations._FACTORS, *relations._TRANSFORMS}
    tabled |= {f"look-at-{kind}" for kind in edits._RANKS if kind not in edits.PLACE_ONLY}
    assert tabled | set(re.findall(r'(?:say|_told)\(\s*"([\w-]+)"', code)) <= set(wording)
    assert [
        key for key in wording if key not in tabled and not re.search(f"[\"']{key}[\"']", code)
    ] == []
    for text in wording.values():
        assert all(
            field is None or field.isdigit() for _, field, *_ in string.Formatter().parse(text)
        )
