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
        Case("the six training points", given(X_2d, np.array([1.5, 0.75]), -3.125)),
        Case(
            "scores from far below zero to far above",
            given(np.c_[line * 2 - 1, np.ones(14)], np.array([0.5, 0.25]), 0.25),
            question="Here some scores are close to zero. Which value do you compare, and with what?",
        ),
        Case("one feature", given([[-3.0], [0.5], [2]], np.array([0.5]), -0.5), question=ANY_SIZE),
        Case("three features", given(UNEVEN["X"], UNEVEN["w"], -0.75), question=ANY_SIZE),
        Case(
            "a point exactly on the boundary",
            given([[2.0, 1], [0, 0], [4, 1]], np.array([0.5, -0.25]), -0.75),
            question="Here the first row has a probability of exactly 0.5. Which class does it get?",
        ),
        Case(
            "points just beside the boundary",
            given(steps, np.array([1.0, -1]), 0.0),
            question="Here the probabilities differ from 0.5 only in the fifth decimal. Do you round "
            "them, or compare them with another number?",
        ),
        Case("integer inputs", given(INTEGERS["X"], INTEGERS["w"], 1)),
        Case(
            "integer rows with decimal weights",
            given([[1, 0], [0, 1], [1, 1]], np.array([0.25, -0.75]), 0.125),
        ),
        Case("w as a list", given(X_2d, [2, -1], -1.25), question="Here `w` is a plain list."),
        Case("a table of one row", given([[1.0, 2]], np.array([1.0, 1]), 2.0), question=ANY_SIZE),
        *(
            Case(
                "one flat row",
                given([2.0, -1], np.array([1.0, 0.5]), b),
                question="Here `X` is one flat row, of shape (n,), so it has no second axis, and its score "
                "is a single number. Which of your lines needs a table or an array?",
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
            "Not every value is 0 or 1.",
        )
    ],
)


@exercise.slip(
    "A probability of exactly 0.5 gets class 0 from your code. Which class should it get?"
)
def tie_to_zero(X, w, b):
    p = sigmoid(X @ w + b)
    return np.where(p > 0.5, 1, 0)


@exercise.slip(
    "Your classes change at a score of 0.5. The text says a probability of 0.5: which one do you "
    "compare?"
)
def missing_sigmoid(X, w, b):
    p = X @ w + b
    return np.where(p >= 0.5, 1, 0)


@exercise.slip("This is the result for b = 0. Where does the bias come in?")
def bias_dropped(X, w, b):
    p = sigmoid(X @ w)
    return np.where(p >= 0.5, 1, 0)


@exercise.slip("This is the result for minus b. Is the bias added to the score, or subtracted?")
def bias_subtracted(X, w, b):
    p = sigmoid(X @ w - b)
    return np.where(p >= 0.5, 1, 0)


@exercise.slip(
    "These are the classes with the bias added after the sigmoid. Is it part of the score?"
)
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
    "Every row gets class 1, whatever its score. Print the values that you compare: can they ever"
    " be on the other side?"
)
def always_one(X, w, b):
    p = sigmoid(X @ w + b)
    return np.where(p >= 0, 1, 0)


@exercise.slip(
    "Every row gets class 0, whatever its score. Print the values that you compare, and what you "
    "store: can that ever give 1?"
)
def always_zero(X, w, b):
    p = sigmoid(X @ w + b)
    return np.int64(p)


@exercise.slip(
    "Every class is the opposite of what it should be. Which class does a high score get?"
)
def classes_swapped(X, w, b):
    p = sigmoid(X @ w + b)
    return np.where(p >= 0.5, 0, 1)


@exercise.slip("Your classes are -1 and 1. Which two labels does the text ask for?")
def signed_labels(X, w, b):
    p = sigmoid(X @ w + b)
    return np.where(p >= 0.5, 1, -1)


@exercise.slip(
    "Only the first row gets its class, and the others stay 0. Does your code get to them?"
)
def return_in_loop(X, w, b):
    p = sigmoid(X @ w + b)
    return np.where((p >= 0.5) & (np.arange(np.size(p)) == 0), 1, 0)


@exercise.slip("The last row always gets 0. At which position do you stop?")
def last_row_skipped(X, w, b):
    p = sigmoid(X @ w + b)
    return np.where((p >= 0.5) & (np.arange(np.size(p)) < np.size(p) - 1), 1, 0)


@exercise.slip("The bias counts once for each feature. Is it added inside the sum over features?")
def bias_per_feature(X, w, b):
    p = sigmoid(X @ w + b * len(w))
    return np.where(p >= 0.5, 1, 0)
