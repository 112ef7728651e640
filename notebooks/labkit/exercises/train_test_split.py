"""Self-checks of notebook 2."""

from typing import Any

import numpy as np

from labkit import datasets
from labkit.checking.exercise import Case, Exercise, Rule


def _split() -> Exercise:
    def rows(count: int) -> dict[str, Any]:
        number = np.arange(count)
        return {"X": np.c_[number, 100 + number], "y": (number % 3 > 0).astype(int)}

    first = rows(20)
    return Exercise(
        "split",
        [
            Case("20 numbered rows", first),
            Case(
                "101 rows and another seed",
                {**rows(101), "seed": 0},
                question="Do you pass `seed` on as it is, and give the test size as the fraction 0.3?",
            ),
        ],
        [
            "One call does it all. It takes the arrays first, then settings by name.",
            "Three settings matter: the test share, the seed, and what to stratify by.",
            "Run `train_test_split?` in a new cell, and note the order of what it returns.",
        ],
        parts=("X_train", "X_test", "y_train", "y_test"),
        variations={"X": first["X"] + 50, "y": np.arange(20) // 10, "seed": 2},
    )


def _scale() -> Exercise:
    def given(X_train: Any, X_test: Any) -> dict[str, Any]:
        return {"X_train": np.array(X_train), "X_test": np.array(X_test)}

    return Exercise(
        "scale",
        [
            Case(
                "four training rows and three test rows",
                given([[1.0, 100], [2, 400], [4, 200], [9, 900]], [[3.0, 700], [12, 50], [0, 300]]),
            ),
            Case(
                "integers, and a single test row",
                given([[1, 5, -2], [3, 9, 0], [8, 6, 7]], [[2, 2, 2]]),
                question="Does your code assume decimals, two features, or several test rows?",
            ),
        ],
        [
            "The scaler learns once, and is then applied twice.",
            "Which rows may it learn from? Imagine that the test rows arrive tomorrow.",
            "Look up the difference between `fit`, `transform` and `fit_transform`.",
        ],
        parts=("X_train_scaled", "X_test_scaled"),
        tolerance=1e-5,
        part_questions={
            "X_test_scaled": "The training rows are right. Do the test rows get the very same "
            "mean and spread?"
        },
        variations=given([[5.0, 1], [2, 4], [4, 9], [0, 3]], [[1.0, 1], [2, 5], [9, 3]]),
    )


def _fit_model(X: datasets.Array, y: datasets.Array) -> Exercise:
    given = {"X_train": X[::16, 1:5], "y_train": y[::16]}
    return Exercise(
        "fit_model",
        [
            Case("36 tumours and four features", given),
            Case("the same, after a call on other rows", given, then=[X[1::16, 1:5], 1 - y[1::16]]),
        ],
        [
            "A pipeline is a chain of steps that behaves as one model, with one `fit`.",
            "Pass the steps as new objects, with brackets, in the order that the data meets them.",
            "Look up `make_pipeline`. Note that `fit` returns the model itself.",
        ],
        parts=("predict_proba(X_train)",),
        # Any solver that has converged is right.
        tolerance=3e-3,
        unordered=("X_train", "y_train"),
        observe=lambda model, X_train, y_train: model.predict_proba(X_train),
        variations={"X_train": X[1::16, 1:5], "y_train": 1 - y[::16]},
    )


def _test_accuracy(X: datasets.Array, y: datasets.Array) -> Exercise:
    def given(train: slice, test: slice, columns: list[int]) -> dict[str, Any]:
        return {
            "X_train": X[train][:, columns],
            "y_train": y[train],
            "X_test": X[test][:, columns],
            "y_test": y[test],
        }

    first = given(slice(0, None, 16), slice(5, None, 8), [1, 4, 13])
    return Exercise(
        "test_accuracy",
        [
            Case("36 training and 71 test tumours", first),
            Case("other tumours and features", given(slice(3, 200, 9), slice(300, 397), [1, 3, 8])),
        ],
        [
            "Two steps, on different rows: learn from one part, be judged on the other.",
            "You have written `fit_model` already. Look up the `score` method of what it returns.",
        ],
        tolerance=1e-7,
        variations={name: 1 - value for name, value in first.items()},
    )


def _confusion() -> Exercise:
    def given(y_true: Any, y_pred: Any) -> dict[str, Any]:
        return {"y_true": np.array(y_true), "y_pred": np.array(y_pred)}

    absent = "Is your matrix 2 by 2 even when a class does not occur? Look at `labels`."
    return Exercise(
        "confusion",
        [
            Case(
                "ten tumours", given([1, 0, 0, 1, 1, 0, 1, 0, 1, 0], [1, 0, 1, 1, 0, 1, 1, 0, 1, 1])
            ),
            Case("a model that never says benign", given([0, 1, 1], [0, 0, 0]), question=absent),
            Case("benign tumours only", given([1, 1, 1], [1, 1, 1]), question=absent),
        ],
        [
            "Each of the four entries counts the rows with one pair of true and predicted label.",
            "Look up `confusion_matrix`: the order of its first two arguments, and `labels`.",
        ],
        rules=[
            Rule(
                "wrong-total",
                lambda given, counts: counts.sum() != len(given["y_true"]),
                "The four counts do not add up to the number of tumours. Is each one counted exactly once?",
            )
        ],
        variations=given([0] * 9 + [1], [0] * 9 + [1]),
    )


def _recall() -> Exercise:
    return Exercise(
        "recall",
        [
            Case("a matrix of 28 tumours", {"matrix": np.array([[7, 2], [4, 15]])}),
            Case("a model that misses most", {"matrix": np.array([[3, 10], [1, 5]])}),
            Case("a model that misses none", {"matrix": np.array([[6, 0], [9, 2]])}),
        ],
        [
            "Recall looks only at the tumours that really are malignant. Where are those counted?",
            "Malignant is label 0, and rows are true labels. Which entry of that row was caught?",
        ],
        tolerance=1e-7,
        variations={"matrix": np.array([[1, 8], [3, 2]])},
    )


def _threshold() -> Exercise:
    y = np.array([1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1])
    p = np.array([0.05, 0.93, 0.41, 0.55, 0.78, 0.12, 0.27, 0.66, 0.99, 0.02, 0.34, 0.85, 0.38])

    def given(target: float, y: Any = y, p: Any = p) -> dict[str, Any]:
        return {"y": np.array(y), "p_malignant": np.array(p), "target": target}

    return Exercise(
        "threshold",
        [
            Case("13 tumours and a target of 0.8", given(0.8)),
            Case(
                "a target that is met exactly",
                given(0.75),
                question="Six of eight is exactly 0.75. Does your code count that as reaching it?",
            ),
            Case("a target of 1", given(1.0), question="Is a tumour at the threshold flagged?"),
            Case("a low target", given(0.1), question="Can the highest probability be the answer?"),
            Case(
                "tumours that share a probability",
                given(0.5, [0, 0, 1, 0, 0, 0], [0.71234, 0.2, 0.8, 0.71234, 0.71234, 0.4]),
                question="Does each tumour count, even if two are tied? Is the result unrounded?",
            ),
        ],
        [
            "Recall changes only where the threshold passes a malignant tumour's probability.",
            "So try those probabilities, from high to low, and stop at the first that is enough.",
            "A mask such as `values[y == 0]` picks rows. Look up `sorted` and its `reverse`.",
        ],
        rules=[
            Rule(
                "not-a-candidate",
                lambda given, t: t not in given["p_malignant"][given["y"] == 0],
                "This is not the probability of any malignant tumour. Which values do you try?",
            )
        ],
        variations={"y": 1 - y, "p_malignant": p / 3, "target": 0.2},
    )


def exercises() -> list[Exercise]:
    X, y, _ = datasets.breast_cancer()
    return [
        _split(),
        _scale(),
        _fit_model(X, y),
        _test_accuracy(X, y),
        _confusion(),
        _recall(),
        _threshold(),
    ]
