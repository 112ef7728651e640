import numpy as np

from labkit import Exercise

from .common import (
    COST_TOLERANCE,
    NEGATIVE_COST,
    confident_mistakes,
    model_cases,
)

exercise = Exercise(
    "compute_cost",
    [
        *model_cases(),
        # Among this many rows a fair guard barely shows, heavy clipping does, and a product of all
        # the probabilities is too small for a float.
        confident_mistakes(
            220,
            "Here some probabilities are very close to 0 or 1, and their product is too small for "
            "a computer. Do you guard or clip by more than 1e-7, or multiply them?",
        ),
    ],
    [
        "Start with the m probabilities, just as in `predict`, but do not turn them into classes.",
        "Make an array of m losses first. Multiplying by y and by 1 - y picks the right term.",
        "Look up `np.log`, which is the natural logarithm, and `np.mean`.",
    ],
    tolerance=COST_TOLERANCE,
    unrounded=True,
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


@exercise.slip("This is the result for b = 0. Where does the bias come in?")
def bias_dropped(X, y, w, b):
    p = sigmoid(X @ w)
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return np.mean(losses)


@exercise.slip("This is the result for minus b. Is the bias added to the score, or subtracted?")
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
    "This is the cost of the opposite labels. Which logarithm goes with y, and does a high score "
    "give a high probability?"
)
def labels_swapped(X, y, w, b):
    p = sigmoid(-(X @ w + b))
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return np.mean(losses)


@exercise.slip("Examples of class 0 add nothing to your cost. What happens to the term with 1 - y?")
def class_1_only(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -y * np.log(p)
    return np.mean(losses)


@exercise.slip("Examples of class 1 add nothing to your cost. What happens to the term with y?")
def class_0_only(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -(1 - y) * np.log(1 - p)
    return np.mean(losses)


@exercise.slip("Examples of class 0 get a negative loss. What is the sign of their term?")
def second_sign(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -y * np.log(p) + (1 - y) * np.log(1 - p)
    return np.mean(losses)


@exercise.slip("Examples of class 1 get a negative loss. What is the sign of their term?")
def first_sign(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = y * np.log(p) - (1 - y) * np.log(1 - p)
    return np.mean(losses)


@exercise.slip(
    "This is the cost with `1 -` outside the second logarithm. Where does the formula have it?"
)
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


@exercise.slip(
    "This is the average of the two classes' mean losses. Every example should count the same."
)
def assumes_balanced(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return (losses[y == 0].mean() + losses[y == 1].mean()) / 2


@exercise.slip(
    "Only the first example counts. Does your code get to the others, or does it `return` before "
    "that?"
)
def return_in_loop(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return losses[0] / len(y)


@exercise.slip("Only the last example counts. Is each loss added to the total, inside the loop?")
def last_only(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return losses[-1] / len(y)


@exercise.slip("The first example is left out. At which position do you start?")
def first_row_skipped(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return losses[1:].sum() / len(y)


@exercise.slip("The last example is left out. At which position do you stop?")
def last_row_skipped(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return losses[:-1].sum() / len(y)


@exercise.slip(
    "This is the cost with the sigmoid applied twice. Is its input a probability already?"
)
def sigmoid_twice(X, y, w, b):
    p = sigmoid(sigmoid(X @ w + b))
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return np.mean(losses)


@exercise.slip("This is the cost plus a penalty on the weights. The formula here has none.")
def penalty_added(X, y, w, b):
    p = sigmoid(X @ w + b)
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return np.mean(losses) + w @ w / (2 * len(y))


@exercise.slip(
    "Your value is the loss of the first example alone. Does your code get to the others?"
)
def first_loss(X, y, w, b):
    p = sigmoid(X @ w + b)
    return (-y * np.log(p) - (1 - y) * np.log(1 - p))[0]


@exercise.slip("These are the losses of the single examples. How do they become one cost?")
def not_averaged(X, y, w, b):
    p = sigmoid(X @ w + b)
    return -y * np.log(p) - (1 - y) * np.log(1 - p)


@exercise.slip(
    "There is still one value for each example. Dividing by m is half of a mean: what is the "
    "other half?"
)
def not_summed(X, y, w, b):
    p = sigmoid(X @ w + b)
    return (-y * np.log(p) - (1 - y) * np.log(1 - p)) / len(y)
