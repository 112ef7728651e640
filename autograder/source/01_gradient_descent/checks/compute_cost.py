import numpy as np

from labkit import Exercise

from .common import (
    COST_TOLERANCE,
    NEGATIVE_COST,
    model_cases,
)

exercise = Exercise(
    "compute_cost",
    model_cases(),
    [
        "Start with the m probabilities, just as in `predict`, but do not turn them into classes.",
        "Make an array of m losses first. Multiplying by y and by 1 - y picks the right term.",
        "Look up `np.log`, which is the natural logarithm, and `np.mean`.",
    ],
    tolerance=COST_TOLERANCE,
    rules=[NEGATIVE_COST],
)


@exercise.slip(
    "Every label is paired with every probability. Does an (m, 1) column meet an (m,) array?"
)
def broadcasting(X, y, w, b):
    p = sigmoid(X @ w + b)[:, None]
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return np.mean(losses)


@exercise.slip(
    "Every label is paired with every probability. Does an (m, 1) column meet an (m,) array?"
)
def broadcasting_summed(X, y, w, b):
    p = sigmoid(X @ w + b)[:, None]
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return np.sum(losses) / len(y)


@exercise.slip("This is what b = 0 would give. Where does the bias come in?")
def bias_dropped(X, y, w, b):
    p = sigmoid(X @ w)
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return np.mean(losses)


@exercise.slip("Do you subtract the bias, where the formula adds it?")
def bias_subtracted(X, y, w, b):
    p = sigmoid(X @ w - b)
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return np.mean(losses)


@exercise.slip("The bias counts once for each feature. Is it added inside the sum over features?")
def bias_per_feature(X, y, w, b):
    p = sigmoid(X @ w + b * len(w))
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return np.mean(losses)


@exercise.slip(
    "This is the cost of the opposite labels. Which logarithm goes with y, and which with 1 - y?"
)
def labels_swapped(X, y, w, b):
    p = sigmoid(-(X @ w + b))
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return np.mean(losses)


@exercise.slip("Examples of class 0 cost nothing. Where is the term with 1 - y?")
def class_1_only(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -y * np.log(p)
    return np.mean(losses)


@exercise.slip("Examples of class 1 cost nothing. Where is the term with y?")
def class_0_only(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -(1 - y) * np.log(1 - p)
    return np.mean(losses)


@exercise.slip("Class 0 examples get a negative loss. Does the minus reach both terms?")
def second_sign(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -y * np.log(p) + (1 - y) * np.log(1 - p)
    return np.mean(losses)


@exercise.slip("Class 1 examples get a negative loss. Does the minus reach both terms?")
def first_sign(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = y * np.log(p) - (1 - y) * np.log(1 - p)
    return np.mean(losses)


@exercise.slip("Is `1 -` outside the second logarithm, where it belongs inside?")
def one_minus_outside(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -y * np.log(p) - (1 - y) * (1 - np.log(p))
    return np.mean(losses)


@exercise.slip(
    "Both classes are charged for the same probability. What is the probability of class 0?"
)
def same_log_twice(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -y * np.log(p) - (1 - y) * np.log(p)
    return np.mean(losses)


@exercise.slip(
    "Do you take the logarithm of classes, 0 and 1? It needs the probabilities behind them."
)
def classes_for_probabilities(X, y, w, b):
    p = 1.0 * (X @ w + b >= 0)
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return np.mean(losses)


@exercise.slip("This is the squared error of linear regression. Where are the logarithms?")
def squared_error(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return np.mean((p - y) ** 2)


@exercise.slip("This is the squared error of linear regression. Where are the logarithms?")
def half_squared_error(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return np.mean((p - y) ** 2) / 2


@exercise.slip("Do you average each class by itself? Every example should count the same.")
def assumes_balanced(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return (losses[y == 0].mean() + losses[y == 1].mean()) / 2


@exercise.slip("Only the first example counts. Is `return` inside the loop?")
def return_in_loop(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return losses[0] / len(y)


@exercise.slip(
    "Only the last example counts. Does your loop overwrite the total, where it should add to it?"
)
def last_only(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return losses[-1] / len(y)


@exercise.slip("The first example is left out. Does your loop start at 1?")
def first_row_skipped(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return losses[1:].sum() / len(y)


@exercise.slip("The last example is left out. Does your loop stop one short?")
def last_row_skipped(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return losses[:-1].sum() / len(y)


@exercise.slip("Do you take the sigmoid of something that is already a probability?")
def sigmoid_twice(X, y, w, b):
    p = sigmoid(sigmoid(X @ w + b))
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return np.mean(losses)


@exercise.slip("Do you take the logarithm of scores? It needs probabilities.")
def missing_sigmoid(X, y, w, b):
    p = X @ w + b
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return np.mean(losses)


@exercise.slip("Do you add a penalty on the weights? This cost has none.")
def penalty_added(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return np.mean(losses) + w @ w / (2 * len(y))
