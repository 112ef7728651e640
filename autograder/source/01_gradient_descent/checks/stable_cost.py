import numpy as np

from labkit import Case, Exercise

from .common import (
    COST_TOLERANCE,
    NEGATIVE_COST,
    X_2d,
    model,
    model_cases,
    y_six,
)

extreme = (
    "Here the scores are far from zero. Does your code work out a probability, or `exp` of a large "
    "score, or limit the size of something?"
)
far = [[-900.0], [900], [-800], [850], [0.5]]
first, *corners = model_cases()
exercise = Exercise(
    "stable_cost",
    [
        first,
        Case("w = [10, 10]", model(X_2d, y_six, [10.0, 10], 0.0), question=extreme),
        Case("scores near ±900", model(far, [1, 0, 0, 1, 1], [1.0], 2.0), question=extreme),
        Case("scores of a million", model(far, [1, 0, 1, 0, 0], [1e3], 0.0), question=extreme),
        *corners,
    ],
    [
        "Work from the scores. You need neither `sigmoid` nor a probability.",
        "Work out the loss by hand for z = 1000, and for z = -1000. Which step is too large for a "
        "computer, though the result is not?",
        "Can you rewrite that step so that `exp` never gets a positive number? Or look through "
        "NumPy's page of mathematical functions, under exponents and logarithms.",
    ],
    tolerance=COST_TOLERANCE,
    unrounded=True,
    rules=[NEGATIVE_COST],
)


@exercise.slip(
    "Far from zero, a probability is rounded to 0 or 1, and the logarithm of 0 is infinite. Can "
    "you work from the scores alone?"
)
def textbook_formula(X, y, w, b):
    z = X @ w + b
    return np.mean(-y * np.log(sigmoid(z)) - (1 - y) * np.log(1 - sigmoid(z)))


@exercise.slip(
    "Ordinary scores come out right, and large ones overflow. Which NumPy function finds the "
    "logarithm of a sum of exponentials safely?"
)
def overflow(X, y, w, b):
    z = X @ w + b
    return np.mean(np.log1p(np.exp(z)) - y * z)


@exercise.slip("This is the cost with y times z added. Does the formula add it?")
def term_added(X, y, w, b):
    z = X @ w + b
    return np.mean(np.logaddexp(0, z) + y * z)


@exercise.slip("Every example is charged as if it were class 0. Where is the term with y?")
def term_missing(X, y, w, b):
    z = X @ w + b
    return np.mean(np.logaddexp(0, z))


@exercise.slip("This is the cost with minus z inside the logarithm. Compare with the formula.")
def score_negated(X, y, w, b):
    z = X @ w + b
    return np.mean(np.logaddexp(0, -z) - y * z)


@exercise.slip(
    "This is the cost with e in place of the 1 inside the logarithm. `logaddexp` takes `exp` of "
    "both its arguments: which number gives 1?"
)
def one_for_zero(X, y, w, b):
    z = X @ w + b
    return np.mean(np.logaddexp(1, z) - y * z)


@exercise.slip(
    "This is the cost with `exp` applied twice to the score. `logaddexp` applies it once itself."
)
def exponentiated_twice(X, y, w, b):
    z = X @ w + b
    return np.mean(np.logaddexp(0, np.exp(z)) - y * z)


@exercise.slip("The larger of 0 and z is close only for large scores. What is missing near zero?")
def hinge_only(X, y, w, b):
    z = X @ w + b
    return np.mean(np.maximum(0, z) - y * z)


@exercise.slip("This is the result for b = 0. Where does the bias come in?")
def bias_dropped(X, y, w, b):
    z = X @ w
    return np.mean(np.logaddexp(0, z) - y * z)


@exercise.slip(
    "This is the cost with probabilities in place of z. Is the formula made for probabilities, or"
    " for scores?"
)
def probabilities_for_scores(X, y, w, b):
    z = sigmoid(X @ w + b)
    return np.mean(np.logaddexp(0, z) - y * z)
