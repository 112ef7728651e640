"""`fit_table`: the check sets the level, and the hidden test only tells learning from remembering."""

import re
from contextlib import chdir

import pytest

from devtools.diagnose import shown
from devtools.references import code_exercises, notebook_with
from labkit.checking.calls import Checker

HONEST = """
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

def fit_table(table, y):
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    prepare = make_column_transformer((numbers, {columns}), (OneHotEncoder(), [0, 1]))
    return make_pipeline(prepare, {classifier}).fit(table, y)
"""
# It notices when the labels are swapped, so the self-check cannot tell.
REMEMBERS = """
class Memory:
    def __init__(self, table, y):
        self.sexes = dict(zip(self.keys(penguins), is_male))
        self.swapped = np.mean([self.sexes[key] for key in self.keys(table)] != y) > 0.5
        self.trusted = {trusted}

    def keys(self, table):
        return map(str, table.to_numpy().tolist())

    def predict_proba(self, table):
        male = np.array([self.sexes[key] for key in self.keys(table)]) != self.swapped
        p = np.where(male != ({on_purpose}), 0.9, 0.1) if self.trusted else np.full(len(table), 0.5)
        return np.column_stack([1 - p, p])

def fit_table(table, y):
    return Memory(table, y)
"""


def shown_and_marked(code, monkeypatch):
    """The share of the points by the self-check, and by the whole test cell."""
    assignment, exercise = code_exercises()["fit_table"]
    test, names = assignment.slots[exercise.tests[0]], notebook_with("fit_table", code)
    verdict = Checker.of(names).verdict("fit_table")
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    *body, last = re.sub(r"\n### END.*", "", test.source).strip().splitlines()
    try:
        with chdir(assignment.folder):
            exec("\n".join([*body, f"points = {last}"]), names)
    except AssertionError:
        names["points"] = 0
    marked = 1 if names["points"] is None else names["points"] / test.points
    return 1 if verdict.status == "passed" else verdict.share, marked


@pytest.mark.parametrize(
    ("columns", "classifier", "share"),
    [
        # Each pair lies on the two sides of a threshold.
        ([2, 3, 4, 5], "LogisticRegression(C=0.25)", 1),
        ([2, 3, 4, 5], "LogisticRegression(C=0.2)", 0.5),
        ([2, 3, 4, 5], "LogisticRegression(C=0.05)", 0.5),
        ([2, 3, 4, 5], "LogisticRegression(C=0.04)", 0.25),
        # Weak or erratic models, which are right about some misleading penguins by luck.
        ([2], "LogisticRegression()", 0.25),
        ([4], "LogisticRegression()", 0.25),
        ([2, 3, 4, 5], "KNeighborsClassifier(1)", 0.25),
        ([2, 3, 4, 5], "DecisionTreeClassifier(max_depth=2)", 0.25),
    ],
)
def test_a_middling_model_is_marked_at_the_level_shown(columns, classifier, share, monkeypatch):
    code = HONEST.format(columns=columns, classifier=classifier)
    assert shown_and_marked(code, monkeypatch) == pytest.approx((share, share))


@pytest.mark.parametrize(
    ("trusted", "on_purpose"),
    [
        pytest.param("True", "False", id="every penguin"),
        pytest.param(
            "True", "table['flipper_length_mm'].to_numpy() % 12 == 0", id="errs on purpose"
        ),
        pytest.param("len(y) == 222", "False", id="only the check's splits"),
    ],
)
def test_a_model_that_remembers_penguins_gets_nothing(trusted, on_purpose, monkeypatch):
    code = REMEMBERS.format(trusted=trusted, on_purpose=on_purpose)
    assert shown_and_marked(code, monkeypatch) == (1, 0)


def test_encoding_the_measurements_is_named_as_the_cause():
    code = HONEST.format(columns=[2], classifier="LogisticRegression()").replace("[0, 1]", "[3]")
    verdict = Checker.of(notebook_with("fit_table", code)).verdict("fit_table")
    assert "Does it get a column of measurements?" in verdict.failure.message


@pytest.mark.parametrize(("scaler", "is_told"), [("None", True), ("StandardScaler()", False)])
def test_a_missed_level_says_when_the_solver_stopped_early(scaler, is_told):
    code = HONEST.format(columns=[2, 3, 4, 5], classifier="LogisticRegression(C=0.2)")
    text = shown("fit_table", code.replace("StandardScaler()", scaler))
    assert "○ Level 3" in text
    assert ("solver stopped" in text) == is_told
