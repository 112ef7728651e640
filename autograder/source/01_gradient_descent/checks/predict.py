from typing import Any

import numpy as np

from labkit import Case, Exercise, Rule

from .common import (
    ANY_SIZE,
    INTEGERS,
    UNEVEN,
    X_2d,
)


def given(X: Any, w: Any, b: float) -> dict[str, Any]:
    return {"X": np.array(X), "w": w, "b": b}


line = np.array([-30, -3, -1, -0.6, -0.3, -0.05, 0.05, 0.2, 0.4, 0.6, 0.8, 1, 3, 30])
steps = np.array([[1.0, 1 + 2**-12], [1, 1 - 2**-12]])
exercise = Exercise(
    "predict",
    [
        Case("the six training points", given(X_2d, np.array([1.0, 1]), -2.75)),
        Case(
            "scores from far below zero to far above",
            given(line[:, None] * 2 - 1, np.array([0.5]), 0.5),
            question="Is it the probability that you compare with 0.5?",
        ),
        Case("three features", given(UNEVEN["X"], UNEVEN["w"], -0.75), question=ANY_SIZE),
        Case(
            "a point exactly on the boundary",
            given([[2.0, 1], [0, 0], [4, 1]], np.array([0.5, -0.25]), -0.75),
            question="Which class does a probability of exactly 0.5 get?",
        ),
        Case(
            "points just beside the boundary",
            given(steps, np.array([1.0, -1]), 0.0),
            question="Do you round the probability, or compare it with something other than 0.5?",
        ),
        Case("integer inputs", given(INTEGERS["X"], INTEGERS["w"], 1)),
        Case(
            "integer rows with decimal weights",
            given([[1, 0], [0, 1], [1, 1]], np.array([0.25, -0.75]), 0.125),
        ),
        Case("w as a list", given(X_2d, [2, -1], -1.25), question="Does it need w as an array?"),
        Case("a table of one row", given([[1.0, 2]], np.array([1.0, 1]), 2.0), question=ANY_SIZE),
        *(
            Case(
                "one flat row",
                given([2.0, -1], np.array([1.0, 0.5]), b),
                question="X has shape (n,) here. Does your code need it to have rows?",
                any_shape=True,
            )
            for b in (-1.0, -2.0)
        ),
    ],
    [
        "There are three steps: a score for each row, its probability, then a comparison.",
        "`@` gives every row's weighted sum at once, and works on one flat row too. If you "
        "prefer a loop, `np.atleast_2d` turns a flat row into a table.",
        "A comparison gives True and False. Look up `np.where` or `.astype` to get 1 and 0.",
    ],
    rules=[
        Rule(
            "not-classes",
            lambda _, got: not np.isin(got, [0, 1]).all(),
            "Not every value is 0 or 1. Does each row get a class?",
        )
    ],
)


@exercise.slip(
    "Only a probability of exactly 0.5 goes wrong. Which class should it get, and what do `>` and"
    " `round` do with it?"
)
def tie_to_zero(X, w, b):
    p = sigmoid(X @ w + b)
    return np.where(p > 0.5, 1, 0)


@exercise.slip(
    "Your boundary is at a score of 0.5. Do you compare the score, where you mean the probability?"
)
def missing_sigmoid(X, w, b):
    p = X @ w + b
    return np.where(p >= 0.5, 1, 0)


@exercise.slip("This is what b = 0 would give. Where does the bias come in?")
def bias_dropped(X, w, b):
    p = sigmoid(X @ w)
    return np.where(p >= 0.5, 1, 0)


@exercise.slip("Do you subtract the bias, where the formula adds it?")
def bias_subtracted(X, w, b):
    p = sigmoid(X @ w - b)
    return np.where(p >= 0.5, 1, 0)


@exercise.slip("Is the bias added after the sigmoid, where it belongs inside?")
def bias_outside(X, w, b):
    p = sigmoid(X @ w) + b
    return np.where(p >= 0.5, 1, 0)


@exercise.slip("These are probabilities. Which step turns them into classes?")
def missing_threshold(X, w, b):
    p = sigmoid(X @ w + b)
    return p


@exercise.slip("These are scores. Which steps turn them into classes?")
def returns_scores(X, w, b):
    p = sigmoid(X @ w + b)
    return X @ w + b


@exercise.slip(
    "Every row gets class 1. Do you compare a probability with 0, or take the sigmoid twice?"
)
def always_one(X, w, b):
    p = sigmoid(X @ w + b)
    return np.where(p >= 0, 1, 0)


@exercise.slip(
    "Every row gets class 0. Do you cut a probability down to an integer before you compare it?"
)
def always_zero(X, w, b):
    p = sigmoid(X @ w + b)
    return np.int64(p)


@exercise.slip(
    "Every class is the opposite of what it should be. Which way does your comparison point?"
)
def classes_swapped(X, w, b):
    p = sigmoid(X @ w + b)
    return np.where(p >= 0.5, 0, 1)


@exercise.slip("Your classes are -1 and 1. Which two labels does the text ask for?")
def signed_labels(X, w, b):
    p = sigmoid(X @ w + b)
    return np.where(p >= 0.5, 1, -1)


@exercise.slip("Only the first row is classified. Is `return` inside the loop?")
def return_in_loop(X, w, b):
    p = sigmoid(X @ w + b)
    return np.where((p >= 0.5) & (np.arange(np.size(p)) == 0), 1, 0)


@exercise.slip("The last row always gets 0. Does your loop stop one short?")
def last_row_skipped(X, w, b):
    p = sigmoid(X @ w + b)
    return np.where((p >= 0.5) & (np.arange(np.size(p)) < np.size(p) - 1), 1, 0)


@exercise.slip("The bias counts once for each feature. Is it added inside the sum over features?")
def bias_per_feature(X, w, b):
    p = sigmoid(X @ w + b * len(w))
    return np.where(p >= 0.5, 1, 0)
