import numpy as np
from scipy.special import expit, softmax

from labkit import Exercise

from .softmax_cases import CASES

exercise = Exercise(
    "softmax_cost",
    CASES,
    [
        "Work in steps, and print each shape: scores (m, k), probabilities (m, k), losses (m,). "
        "The penalty is one number, added at the end.",
        "Each score pairs a row of `X` with a row of `W`, but `@` pairs rows with columns.",
        "From row i you need only column `y[i]`. A loop will do, or look up how NumPy indexes a "
        "table with two arrays of integers.",
    ],
    # Room for a guard of up to 1e-7 inside the logarithm.
    tolerance=2e-5,
)


def true_probabilities(Z, y):
    return softmax(Z, axis=1)[np.arange(len(y)), y]


def mean_loss(X, y, W, b):
    return -np.log(true_probabilities(X @ W.T + b, y)).mean()


def penalty(W, C, y):
    return np.sum(W**2) / (2 * C * len(y))


@exercise.slip("This is the mean loss alone. Does the penalty reach your result?")
def no_penalty(X, y, W, b, C):
    return mean_loss(X, y, W, b)


@exercise.slip("This is the cost with the biases penalised too. What goes into your penalty?")
def bias_penalised(X, y, W, b, C):
    return mean_loss(X, y, W, b) + penalty(np.c_[W, b], C, y)


@exercise.slip("This is the cost with a penalty m times too large. What is it divided by?")
def penalty_without_m(X, y, W, b, C):
    return mean_loss(X, y, W, b) + penalty(W, C, y) * len(y)


@exercise.slip("This is the cost with twice the penalty. What is it divided by?")
def penalty_without_half(X, y, W, b, C):
    return mean_loss(X, y, W, b) + 2 * penalty(W, C, y)


@exercise.slip(
    "This is the cost for 1 / C. Should a large `C` make the penalty stronger, or weaker?"
)
def penalty_times_c(X, y, W, b, C):
    return mean_loss(X, y, W, b) + penalty(W, 1 / C, y)


@exercise.slip("This is the cost at C = 1, whatever it is given. Does `C` reach your penalty?")
def c_ignored(X, y, W, b, C):
    return mean_loss(X, y, W, b) + penalty(W, 1, y)


@exercise.slip(
    "This is the cost with the penalty multiplied by `C` and by m. Is the whole denominator in "
    "brackets?"
)
def denominator_without_brackets(X, y, W, b, C):
    return mean_loss(X, y, W, b) + np.sum(W**2) / 2 * C * len(y)


@exercise.slip("This penalises the square of the weights' sum. Which comes first, square or sum?")
def square_of_sum(X, y, W, b, C):
    return mean_loss(X, y, W, b) + penalty(W.sum(), C, y)


@exercise.slip("This penalises the mean of the squared weights. What does the formula use?")
def mean_of_squares(X, y, W, b, C):
    return mean_loss(X, y, W, b) + penalty(W, C, y) / W.size


@exercise.slip("This is the cost with a loss m times too large. Is it a sum or a mean?")
def summed_loss(X, y, W, b, C):
    return mean_loss(X, y, W, b) * len(y) + penalty(W, C, y)


@exercise.slip(
    "This is the cost with a loss k times too small. Is your mean over the m examples, "
    "or over all the entries of a table?"
)
def mean_over_table(X, y, W, b, C):
    return mean_loss(X, y, W, b) / len(b) + penalty(W, C, y)


@exercise.slip("This is the cost with the loss's sign reversed. Where is the minus?")
def missing_minus(X, y, W, b, C):
    return -mean_loss(X, y, W, b) + penalty(W, C, y)


@exercise.slip("This is the cost of a model with no biases. Does `b` reach your scores?")
def no_bias(X, y, W, b, C):
    return mean_loss(X, y, W, 0) + penalty(W, C, y)


@exercise.slip("This charges for each row's most probable class. Which class should it charge for?")
def most_probable_class(X, y, W, b, C):
    return mean_loss(X, np.argmax(X @ W.T + b, axis=1), W, b) + penalty(W, C, y)


@exercise.slip(
    "Every row is charged for the labels of all the rows. Do you pick one probability from each "
    "row, or whole columns?"
)
def whole_columns(X, y, W, b, C):
    return -np.log(softmax(X @ W.T + b, axis=1)[:, y]).mean() + penalty(W, C, y)


@exercise.slip("These probabilities come from a sigmoid of each score. Do the classes compete?")
def sigmoid_of_scores(X, y, W, b, C):
    return -np.log(expit(X @ W.T + b)[np.arange(len(y)), y]).mean() + penalty(W, C, y)


@exercise.slip("Only a very small probability is charged too little. How large is your guard?")
def heavy_clipping(X, y, W, b, C):
    clipped = np.maximum(true_probabilities(X @ W.T + b, y), 1e-3)
    return -np.log(clipped).mean() + penalty(W, C, y)
