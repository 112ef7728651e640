import numpy as np

from labkit import Case

from .common import (
    training_exercise,
    x_1d,
    y_six,
)

exercise = training_exercise(
    "fit_1d",
    [
        Case("20 steps on the six points", {"x": x_1d, "y": y_six, "num_iters": 20}),
        Case(
            "12 steps on four integers",
            {"x": np.array([3, -1, 2, 0]), "y": np.array([1, 0, 1, 1]), "num_iters": 12},
            question="Here there are four points, they are integers, and `num_iters` is 12.",
        ),
    ],
    [
        "`gradient_descent` does the work. You only prepare its six arguments.",
        "It wants a table with one column, and an array with one weight in it.",
        "Look up `reshape`, and what -1 means there; and `np.zeros`.",
    ],
)


@exercise.slip("This is what alpha = 0.01 gives. Which rate does the text ask for?")
def rate_too_small(x, y, num_iters):
    X = x.reshape(-1, 1)
    return gradient_descent(X, y, np.zeros(1), 0.0, 0.01, num_iters)


@exercise.slip("This is what alpha = 1 gives. Which rate does the text ask for?")
def rate_too_large(x, y, num_iters):
    X = x.reshape(-1, 1)
    return gradient_descent(X, y, np.zeros(1), 0.0, 1.0, num_iters)


@exercise.slip("This is the run with the weight starting at 1. Where should it start?")
def weights_start_at_one(x, y, num_iters):
    X = x.reshape(-1, 1)
    return gradient_descent(X, y, np.ones(1), 0.0, 0.1, num_iters)


@exercise.slip("This is the run with the bias starting at 1. Where should it start?")
def bias_starts_at_one(x, y, num_iters):
    X = x.reshape(-1, 1)
    return gradient_descent(X, y, np.zeros(1), 1.0, 0.1, num_iters)


@exercise.slip("This is the run that starts from our guess. Where should both parameters start?")
def starts_at_guess(x, y, num_iters):
    X = x.reshape(-1, 1)
    return gradient_descent(X, y, np.ones(1), -5.0, 0.1, num_iters)
