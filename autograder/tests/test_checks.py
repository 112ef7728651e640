"""Self-checks and hidden tests: fair, sharp, and right about what went wrong."""

import json
import re
import tomllib
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from devtools.recording import record, slips
from labkit.exercises import RECORDED, catalogue

from devtools import mutants
from devtools.bank import bank
from devtools.references import code_exercises, notebook_with, solution
from labkit.checking import display
from labkit.checking.attempt import attempt
from labkit.checking.compare import Trial
from labkit.checking.verdict import CheckFailed, assess

DIAGNOSES = tomllib.loads(Path(__file__).with_name("diagnoses.toml").read_text(encoding="utf-8"))
each_exercise = pytest.mark.parametrize("name", code_exercises())


def self_check(name, code):
    return assess(catalogue()[name], notebook_with(name, code), catalogue())


def hidden_tests(name, code):
    assignment, exercise = code_exercises()[name]
    hidden = assignment.slots[exercise.tests[0]].source.partition("\n")[2]
    exec(hidden, notebook_with(name, code))


@pytest.fixture
def shown(monkeypatch):
    bundles = []
    monkeypatch.setattr(display, "display", lambda bundle, raw: bundles.append(bundle))
    return bundles


@pytest.mark.parametrize("answer", bank(), ids=lambda answer: answer.id)
def test_self_check_gives_the_banks_verdict_and_the_right_diagnosis(answer):
    verdict = self_check(answer.function, answer.code)
    assert (verdict.status == "passed") == (answer.verdict == "right")
    if answer.verdict == "right":
        hidden_tests(answer.function, answer.code)
    else:
        assert (verdict.finding.name if verdict.finding else "") == DIAGNOSES[answer.id]


def test_bank_covers_every_exercise_and_nine_in_ten_get_a_diagnosis():
    counts = Counter((answer.function, answer.verdict) for answer in bank())
    assert all(counts[n, "right"] >= 3 and counts[n, "wrong"] >= 5 for n in code_exercises())
    given = [DIAGNOSES[answer.id] for answer in bank() if answer.verdict == "wrong"]
    assert sum(map(bool, given)) >= 0.9 * len(given)


@each_exercise
def test_each_known_slip_gets_its_own_question(name):
    for slip, question, code in slips(name):
        finding = self_check(name, code).finding
        assert finding and finding.question == question, slip


@each_exercise
def test_only_equivalent_mutants_survive(name, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert list(mutants.mutants(name))
    assert [mutant for mutant in mutants.survivors(name) if not mutants.excuse(mutant)] == []


@each_exercise
def test_remembering_the_self_checks_inputs_fails_the_hidden_tests(name):
    code = f"""{solution(name)}
honest = {name}
def {name}(*arguments):
    from labkit.exercises import catalogue
    cases = catalogue()[{name!r}].cases
    sums = [sum(np.sum(v) for v in case.arguments.values() if not hasattr(v, "fit")) for case in cases]
    seen = sum(np.sum(v) for v in arguments if not hasattr(v, "fit")) in sums
    return honest(*arguments) if seen else honest(*cases[0].arguments.values())
"""
    assert self_check(name, code).status == "passed"
    with pytest.raises(CheckFailed, match="hidden tests"):
        hidden_tests(name, code)


@each_exercise
def test_variations_really_change_the_result(name):
    exercise, reference = catalogue()[name], notebook_with(name)[name]
    first = exercise.cases[0]
    for argument, other in exercise.variations.items():
        varied = attempt(exercise, reference, {**first.arguments, argument: other})
        assert not Trial(exercise, first, varied).passed, argument
    assert len(exercise.hints) in (2, 3)


def test_recorded_results_are_up_to_date():
    def outline(text):
        return {
            k: (len(v["expected"]), [s[:2] for s in v["slips"]])
            for k, v in json.loads(text).items()
        }

    assert outline(record()) == outline(RECORDED.read_text(encoding="utf-8"))


def test_a_sum_for_a_mean_reads_as_designed(shown):
    exec(
        'check("compute_cost")',
        notebook_with("compute_cost", solution("compute_cost").replace("np.mean", "np.sum")),
    )
    assert shown[0]["text/plain"].splitlines()[:3] == [
        "✗ compute_cost: expected 1.4501 on the six training points, got 8.7005.",
        "  That is 6 times too large, and there are 6 examples. Is this a sum or a mean?",
        "  X  [[0.5, 1.5], [1, 1], [1, 0.5], [2.5, 1.5], [2, 2], [1, 2.5]]   shape (6, 2)",
    ]


def test_hidden_tests_diagnose_without_their_inputs():
    with pytest.raises(CheckFailed) as caught:
        hidden_tests("compute_cost", solution("compute_cost").replace("np.log", "np.log10"))
    assert caught.value.verdict.finding.name == "wrong-log-base"
    assert not re.search(r"\d\.\d|\[", "".join(caught.value._render_traceback_()))


def test_an_exception_is_shown_at_the_students_own_line(shown):
    code = "def fit_2d(X, y, n):\n    w = np.zeros(7)\n    return gradient_descent(X, y, w, 0, 0.1, n) # <b>"
    exec('check("fit_2d")', notebook_with("fit_2d", code))
    assert "Line 3: `return gradient_descent(X, y, w, 0, 0.1, n)" in shown[0]["text/plain"]
    assert "labkit" not in shown[0]["text/plain"]
    assert "<b>" not in shown[0]["text/html"]


def test_the_check_names_an_earlier_exercise_at_fault(shown):
    names = notebook_with("gradient_descent")
    assert eval('ready("gradient_descent")', names)
    exec("def sigmoid(z):\n    return 1 / (1 + np.exp(z))", names)
    assert not eval('ready("gradient_descent")', names)
    exec('check("gradient_descent")', names)
    assert "it uses `sigmoid`" in shown[-1]["text/plain"]


@pytest.mark.parametrize(
    ("name", "code", "diagnosis"),
    [
        ("sigmoid", "def sigmoid(z):\n    print(1 / (1 + np.exp(-z)))", "missing-return"),
        ("sigmoid", "def sigmoid(z):\n    return 1 / (1 + np.e ^ (-z))", "caret-for-power"),
        ("accuracy", "accuracy = 0.5", "overwritten"),
        ("scale", "def scale(a, b):\n    return StandardScaler.fit(a)", "missing-brackets"),
        ("scale", "def scale(a, b):\n    return StandardScaler().fit(a), b", "wrong-return"),
        (
            "fit_model",
            "def fit_model(X, y):\n    return make_pipeline([LogisticRegression()]).fit(X, y)",
            "pipeline-steps",
        ),
        (
            "fit_multinomial",
            "def fit_multinomial(X, y, C=100):\n    return LogisticRegression(C).fit(X, y)",
            "unnamed-setting",
        ),
    ],
)
def test_slips_of_the_keyboard(name, code, diagnosis):
    assert self_check(name, code).finding.name == diagnosis


def test_hints_open_one_at_a_time(shown):
    exec(
        'from labkit import hint\nhint("sigmoid", 2)\ncheck("sigmoid")',
        notebook_with("sigmoid", "pass"),
    )
    assert shown[0]["text/plain"] == f"Hint 2 of 3: {catalogue()['sigmoid'].hints[1]}"
    assert shown[1]["text/html"].endswith("</details>" * 3 + "</div>")


@pytest.mark.parametrize("guard", ["np.clip(P, 1e-7, 1 - 1e-7)", "P + 1e-7"])
def test_the_largest_fair_guard_passes_everywhere(guard):
    code = solution("compute_cost")
    for inside in ("1 - p", "p"):
        code = code.replace(f"np.log({inside})", f"np.log({guard.replace('P', inside)})")
    assert not np.isclose(
        *(
            notebook_with("compute_cost", c)["compute_cost"](np.ones((1, 1)), np.ones(1), [-20], 0)
            for c in (code, None)
        )
    )
    hidden_tests("compute_cost", code)
    names = notebook_with("fit_2d")
    exec(code, names)
    for name in ("compute_cost", "gradient_descent", "fit_1d", "fit_2d"):
        assert assess(catalogue()[name], names, {}).status == "passed"
