"""Self-checks of notebook 3."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import LabelBinarizer

from labkit import datasets
from labkit.checking.exercise import Case, Exercise, Rule
from labkit.datasets import Array


def _fitted(name: str, X: Array, y: Array, slow: dict[str, Any], hints: list[str]) -> Exercise:
    other = {"X": X[20::3], "y": y[20::3], "C": 0.1}
    return Exercise(
        name,
        [
            Case("70 flowers", {"X": X[10::2], "y": y[10::2]}),
            Case("other flowers and C = 0.1", other),
            Case("the same, after a call on other rows", other, then=[X[::9], 2 - y[::9], 0.1]),
            Case(
                "unscaled features, on which the solver needs many steps",
                {**slow, "C": 1000},
                question="Do you set both `tol` and `max_iter` as the text says?",
            ),
        ],
        hints,
        parts=("predict_proba(X)",),
        tolerance=5e-4,
        observe=lambda model, X, *_: model.predict_proba(X),
        variations={"X": X[11::2], "y": 2 - y[10::2]},
    )


def _probabilities(X: Array) -> Exercise:
    # Weights are set, not fitted, so that no version of a solver can move the expected result.
    def hand_made(weights: list[list[float]]) -> Any:
        model = LogisticRegression()
        model.coef_, model.intercept_ = np.array(weights), np.linspace(0, 1, len(weights))
        model.classes_, model.n_features_in_ = np.arange(max(len(weights), 2)), 2
        return model

    three = hand_made([[-2, -1], [0.5, -0.5], [1.5, 1.5]])
    four = hand_made([[1, 0], [0, 1], [-1, 0], [0, -1]])
    one_vs_rest = OneVsRestClassifier(LogisticRegression())
    one_vs_rest.estimators_ = [hand_made([weights]) for weights in three.coef_]
    one_vs_rest.classes_ = three.classes_
    one_vs_rest.label_binarizer_ = LabelBinarizer().fit(three.classes_)
    return Exercise(
        "probabilities",
        [
            Case("eight flowers", {"model": three, "X": X[::20]}),
            Case("a model of four classes", {"model": four, "X": X[::-25]}),
            Case(
                "a one-vs-rest model",
                {"model": one_vs_rest, "X": X[::15]},
                question="Do you work the probabilities out yourself? Each model has its own way.",
            ),
        ],
        [
            "`predict` gives a class. Another method of the model gives what lies behind it.",
            "Look up `predict_proba`, and how a slice takes the first rows of an array.",
        ],
        variations={"model": hand_made([[1, 2], [3, 0], [0, 0]]), "X": X[::-20]},
    )


def _labels() -> Exercise:
    P = np.array([[0.1, 0.2, 0.7], [0.4, 0.35, 0.25], [0.2, 0.5, 0.3]])
    more = np.vstack([P, np.roll(P, 1, axis=1), P[:, ::-1]])
    return Exercise(
        "labels",
        [
            Case("three rows", {"P": P, "classes": np.array([0, 1, 2])}),
            Case("nine rows", {"P": more, "classes": np.array([0, 1, 2])}),
            Case(
                "classes that are not 0, 1, 2",
                {"P": more, "classes": np.array([7, 3, 9])},
                question="Do you look up the best column's label in `classes`, as it is given?",
            ),
            Case(
                "one row of two classes",
                {"P": np.array([[0.3, 0.7]]), "classes": np.array([-1, 4])},
            ),
            Case("four classes", {"P": np.eye(4)[::-1], "classes": np.array([1, 2, 3, 4])}),
        ],
        [
            "There are two steps: find each row's best column, then that column's label.",
            "An array can be indexed with a whole array of positions at once.",
            "Look up `np.argmax` and its `axis`.",
        ],
        unordered=("P",),
        variations={"P": P[::-1, ::-1] ** 3},
    )


def _softmax() -> Exercise:
    return Exercise(
        "softmax",
        [
            Case("two rows of three scores", {"Z": np.array([[1.0, 2, 3], [0.5, -1, 0]])}),
            Case(
                "a square table",
                {"Z": np.array([[2.0, 0, -1], [0, 0, 4], [1, -3, 1.5]])},
                question="Does each row get its own sum? Look at `keepdims`.",
            ),
            Case(
                "one row of integers",
                {"Z": np.array([[1, 0, -2, 3]])},
                question="Does your code assume three classes, several rows, or decimals?",
            ),
            Case(
                "scores of ±1000",
                {"Z": np.array([[1000.0, 1001, 0], [-1000, -1002, -1001], [1000, -1000, -999]])},
                question="Do you subtract each row's own largest score before `exp`?",
            ),
        ],
        [
            "Three steps, each row by itself: shift, exponentiate, divide by the sum.",
            "Rows run along `axis=1`. A row's maximum and sum must line up with that row again.",
            "Look up `keepdims` in `np.max` and `np.sum`.",
        ],
        rules=[
            Rule(
                "not-normalised",
                lambda _, P: not np.allclose(P.sum(axis=1), 1),
                "The rows do not add up to 1. Is each divided by the sum of its own exponentials?",
            )
        ],
        variations={"Z": np.array([[4.0, 0, 1], [0, 2, -2]])},
    )


def _c_sweep(X: Array, y: Array) -> Exercise:
    # Classes of unequal size, so that at tiny C the vote is not a near tie.
    train, test = np.r_[0:50:4, 50:100:3, 100:150:2], np.r_[17:150:3]
    given = {"X_train": X[train], "y_train": y[train], "X_test": X[test], "y_test": y[test]}
    return Exercise(
        "c_sweep",
        [Case("100 flowers with three features", given)],
        [
            "Make the eleven values first. Then, for each: fit, note the weights, note the accuracy.",
            "`model.estimators_` holds one model a class, and each has a `coef_` of shape (1, n).",
            "Look up `np.logspace`, whose end point is included.",
        ],
        parts=("Cs", "weights", "accuracies"),
        part_tolerances={"Cs": 1e-10, "weights": 5e-4},
        part_questions={
            "Cs": "These are not the eleven powers of ten. If you print them, where do they start and end?",
            "weights": "`Cs` is right. Is each row the class 1 weights of the model for that very C?",
            "accuracies": "The weights are right. Do you score the whole model, on the test rows?",
        },
    )


def _choose_c() -> Exercise:
    X, y, _ = datasets.breast_cancer()
    given = {"X_train": X[::9, :6], "y_train": y[::9], "Cs": np.array([100, 0.01, 3, 0.2])}
    return Exercise(
        "choose_c",
        [Case("64 tumours and four values of C", given)],
        [
            "Each C needs one number: its log loss, averaged over the five folds.",
            "Hand the unfitted pipeline to `cross_val_score`, which does all the fitting.",
            "scikit-learn's scores grow as models get better, hence the `neg_`. Look up `np.argmin`.",
        ],
        parts=("best_C", "losses"),
        # Any solver that has converged is right.
        part_tolerances={"losses": 2e-3},
        part_questions={
            "losses": "Is there one loss for each C, in the order given, from the pipeline and "
            "settings of the text?"
        },
        rules=[
            Rule(
                "not-the-lowest",
                lambda given, best, losses: best != given["Cs"][losses.argmin()],
                "`best_C` is not the value of C at which your own `losses` is lowest. How do you pick it?",
            )
        ],
        variations={"X_train": X[::9, 6:12], "Cs": np.array([0.1, 0.5, 20])},
    )


def exercises() -> list[Exercise]:
    X, y, _ = datasets.iris()
    petals = (X[:, 2:] - [3.5, 1]) / [1.5, 1]
    ovr_hints = [
        "One model goes inside another: the outer one makes a copy of it for each class.",
        "`C`, `tol` and `max_iter` are settings of the inner one. Call `fit` on the outer one.",
    ]
    multinomial_hints = [
        "This is simpler than `fit_ovr`: there is nothing to wrap.",
        "Given three classes, `LogisticRegression` is multinomial without being asked.",
    ]
    jumbled = {"X": datasets.breast_cancer().X[:60, [0, 1, 2, 5, 8]], "y": np.arange(60) % 3}
    return [
        _fitted("fit_ovr", petals, y, jumbled, ovr_hints),
        _probabilities(petals),
        _labels(),
        _softmax(),
        _fitted("fit_multinomial", petals, y, {"X": X[10::3], "y": y[10::3]}, multinomial_hints),
        _c_sweep(np.c_[petals, X[:, 1] - 3], y),
        _choose_c(),
    ]
