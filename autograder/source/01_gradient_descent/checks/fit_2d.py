import numpy as np

from labkit import Case

from .common import (
    INTEGERS,
    UNEVEN,
    X_2d,
    training_exercise,
    y_six,
)

exercise = training_exercise(
    "fit_2d",
    [
        Case("20 steps on the six points", {"X": X_2d, "y": y_six, "num_iters": 20}),
        Case(
            "12 steps on three features",
            {"X": UNEVEN["X"], "y": UNEVEN["y"], "num_iters": 12},
            question="Here `X` has three columns, and `num_iters` is 12. Do you take both numbers from "
            "the arguments?",
        ),
        Case(
            "10 steps on integers",
            {"X": INTEGERS["X"], "y": INTEGERS["y"], "num_iters": 10},
        ),
    ],
    [
        "This is `fit_1d` again, except that X is a table already.",
        "How many weights are there? Read it from `X.shape`.",
    ],
)


@exercise.slip("This is what alpha = 0.01 gives. Which rate does the text ask for?")
def rate_too_small(X, y, num_iters):
    return gradient_descent(X, y, np.zeros(X.shape[1]), 0.0, 0.01, num_iters)


@exercise.slip("This is what alpha = 1 gives. Which rate does the text ask for?")
def rate_too_large(X, y, num_iters):
    return gradient_descent(X, y, np.zeros(X.shape[1]), 0.0, 1.0, num_iters)


@exercise.slip("This is the run with the weights starting at 1. Where should they start?")
def weights_start_at_one(X, y, num_iters):
    return gradient_descent(X, y, np.ones(X.shape[1]), 0.0, 0.1, num_iters)


@exercise.slip("This is the run with the bias starting at 1. Where should it start?")
def bias_starts_at_one(X, y, num_iters):
    return gradient_descent(X, y, np.zeros(X.shape[1]), 1.0, 0.1, num_iters)


@exercise.slip("This is the run with all parameters starting at 1. Where should they start?")
def all_start_at_one(X, y, num_iters):
    return gradient_descent(X, y, np.ones(X.shape[1]), 1.0, 0.1, num_iters)
