import numpy as np
from scipy.special import softmax

from labkit import Exercise

from .softmax_cases import CASES

exercise = Exercise(
    "softmax_gradient",
    CASES,
    [
        "Both slopes share one table of errors, of shape (m, k). For the one-hot labels, start "
        "from zeros of that shape and put one 1 in each row.",
        "`dj_dW` sums over the m examples. Which way round do an (m, k) table and an (m, n) table "
        "multiply to give (k, n)?",
        "Only one term of the penalty's sum holds a given weight. What is the slope of that term, "
        "with the factor in front of the sum?",
    ],
    parts=("dj_dW", "dj_db"),
)


def errors_of(X, y, W, b):
    return softmax(X @ W.T + b, axis=1) - np.eye(len(W))[y]


def slopes(errors, X, from_penalty):
    return errors.T @ X / len(X) + from_penalty, errors.mean(axis=0)


@exercise.slip("These are the slopes of the mean loss alone. What does the penalty add?")
def no_penalty(X, y, W, b, C):
    return slopes(errors_of(X, y, W, b), X, 0)


@exercise.slip("The penalty's part of `dj_dW` is half what it should be. What is a square's slope?")
def half_the_penalty(X, y, W, b, C):
    return slopes(errors_of(X, y, W, b), X, W / (2 * C * len(y)))


@exercise.slip(
    "The penalty's part of `dj_dW` is twice what it should be. What stands in front of its sum in J?"
)
def twice_the_penalty(X, y, W, b, C):
    return slopes(errors_of(X, y, W, b), X, 2 * W / (C * len(y)))


@exercise.slip("The penalty's part of `dj_dW` is m times too large. What is it divided by in J?")
def penalty_without_m(X, y, W, b, C):
    return slopes(errors_of(X, y, W, b), X, W / C)


@exercise.slip("The penalty's part of `dj_dW` grows with `C`. Does the penalty in J do so?")
def penalty_times_c(X, y, W, b, C):
    return slopes(errors_of(X, y, W, b), X, C * W / len(y))


@exercise.slip(
    "The penalty's part of `dj_dW` is multiplied by m, not divided. Is the whole denominator in "
    "brackets?"
)
def denominator_without_brackets(X, y, W, b, C):
    return slopes(errors_of(X, y, W, b), X, W / C * len(y))


@exercise.slip(
    "The penalty's part of `dj_dW` has the wrong sign. Does J rise or fall as a weight moves away "
    "from zero?"
)
def penalty_subtracted(X, y, W, b, C):
    return slopes(errors_of(X, y, W, b), X, -W / (C * len(y)))


@exercise.slip("The penalty itself is added to every slope. What is its slope for one weight?")
def penalty_for_its_slope(X, y, W, b, C):
    return slopes(errors_of(X, y, W, b), X, np.sum(W**2) / (2 * C * len(y)))


@exercise.slip(
    "Every slope gets the same amount from the penalty: that of all the weights together. How many "
    "of the penalty's terms change when one weight does?"
)
def summed_weights(X, y, W, b, C):
    return slopes(errors_of(X, y, W, b), X, W.sum() / (C * len(y)))


@exercise.slip("`dj_db` has a part from the penalty. Is `b` in the penalty?")
def bias_penalised(X, y, W, b, C):
    dj_dW, dj_db = slopes(errors_of(X, y, W, b), X, W / (C * len(y)))
    return dj_dW, dj_db + b / (C * len(y))


@exercise.slip("`dj_db` is one number. How many biases are there?")
def one_bias_slope(X, y, W, b, C):
    dj_dW, dj_db = slopes(errors_of(X, y, W, b), X, W / (C * len(y)))
    return dj_dW, dj_db.mean()


@exercise.slip("`dj_db` has one value for each row. Which `axis` is averaged?")
def bias_slope_by_row(X, y, W, b, C):
    errors = errors_of(X, y, W, b)
    return slopes(errors, X, W / (C * len(y)))[0], errors.mean(axis=1)


@exercise.slip("The loss's part of both slopes has the wrong sign. Which way round is an error?")
def errors_reversed(X, y, W, b, C):
    return slopes(-errors_of(X, y, W, b), X, W / (C * len(y)))


@exercise.slip("The loss's part of both slopes is m times too large. Is it a sum or a mean?")
def summed_errors(X, y, W, b, C):
    return slopes(errors_of(X, y, W, b) * len(y), X, W / (C * len(y)))


@exercise.slip("Your errors subtract the label's number from every class. Are the labels one-hot?")
def labels_not_one_hot(X, y, W, b, C):
    return slopes(softmax(X @ W.T + b, axis=1) - y[:, None], X, W / (C * len(y)))


@exercise.slip(
    "Every row is treated as if it had all the labels that occur. Do you pick one entry of each "
    "row, or whole columns?"
)
def whole_columns(X, y, W, b, C):
    errors = softmax(X @ W.T + b, axis=1)
    errors[:, y] -= 1
    return slopes(errors, X, W / (C * len(y)))


@exercise.slip("These are the slopes of a model with no biases. Does `b` reach your scores?")
def no_bias(X, y, W, b, C):
    return slopes(errors_of(X, y, W, 0), X, W / (C * len(y)))
