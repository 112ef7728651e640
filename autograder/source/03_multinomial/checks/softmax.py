import numpy as np

from labkit import Case, Exercise, Rule

exercise = Exercise(
    "softmax",
    [
        Case("two rows of three scores", {"Z": np.array([[1.0, 2, 3], [0.5, -1, 0]])}),
        Case(
            "a square table",
            {"Z": np.array([[2.0, 0, -1], [0, 0, 4], [1, -3, 1.5]])},
            question="Here the table is square, so NumPy cannot tell a row of sums from a column.",
        ),
        Case(
            "one row of integers",
            {"Z": np.array([[1, 0, -2, 3]])},
            question="Here there is one row, of four integers.",
        ),
        Case(
            "scores of ±1000",
            {"Z": np.array([[1000.0, 1001, 0], [-1000, -1002, -1001], [1000, -1000, -999]])},
            question="Here `exp` of a score is too large or too small for a computer, and the rows are "
            "far apart. What can you subtract before `exp`?",
        ),
    ],
    [
        "Three steps, each row by itself: shift, exponentiate, divide by the sum.",
        "Rows run along `axis=1`. A row's maximum and sum must line up with that row again.",
        "Look up `keepdims` in `np.max` and `np.sum`.",
    ],
    rules=[
        Rule(
            "not-normalised",
            lambda _, P: not np.allclose(P.sum(axis=1), 1),
            "Your rows do not add up to 1.",
        )
    ],
)


@exercise.slip("Your columns add up to 1, not your rows. Which `axis` runs along a row?")
def wrong_axis(Z):
    shifted = Z - Z.max(axis=0, keepdims=True)
    powers = np.exp(shifted)
    return powers / powers.sum(axis=0, keepdims=True)


@exercise.slip("Your columns add up to 1, not your rows. Which `axis` runs along a row?")
def sum_over_columns(Z):
    shifted = Z - Z.max(axis=1, keepdims=True)
    powers = np.exp(shifted)
    return powers / powers.sum(axis=0, keepdims=True)


@exercise.slip(
    "These are the values when each column's maximum is subtracted. Only a number that the whole "
    "row shares cancels."
)
def max_over_columns(Z):
    shifted = Z - Z.max(axis=0, keepdims=True)
    powers = np.exp(shifted)
    return powers / powers.sum(axis=1, keepdims=True)


@exercise.slip("The whole table adds up to 1. Does each row get its own sum?")
def whole_table(Z):
    shifted = Z - Z.max()
    powers = np.exp(shifted)
    return powers / powers.sum()


@exercise.slip("The whole table adds up to 1. Does each row get its own sum?")
def whole_table_sum(Z):
    shifted = Z - Z.max(axis=1, keepdims=True)
    powers = np.exp(shifted)
    return powers / powers.sum()


@exercise.slip(
    "Ordinary scores come out right, and scores of 1000 give `nan`. What can you subtract from "
    "each row before `exp`?"
)
def overflow(Z):
    shifted = Z
    powers = np.exp(shifted)
    return powers / powers.sum(axis=1, keepdims=True)


@exercise.slip(
    "Rows far below the table's largest score become 0 / 0. Does each row get its own maximum?"
)
def one_maximum(Z):
    shifted = Z - Z.max()
    powers = np.exp(shifted)
    return powers / powers.sum(axis=1, keepdims=True)


@exercise.slip("The rows do not add up to 1. Is the division missing?")
def not_normalised(Z):
    shifted = Z - Z.max(axis=1, keepdims=True)
    powers = np.exp(shifted)
    return powers


@exercise.slip("These are the values of the formula without its exponential.")
def missing_exp(Z):
    shifted = Z - Z.max(axis=1, keepdims=True)
    powers = shifted
    return powers / powers.sum(axis=1, keepdims=True)


@exercise.slip("The lowest score gets the highest probability. What is the sign in the exponent?")
def sign_flip(Z):
    shifted = Z - Z.max(axis=1, keepdims=True)
    powers = np.exp(Z.min(axis=1, keepdims=True) - Z)
    return powers / powers.sum(axis=1, keepdims=True)


@exercise.slip(
    "These are the values when the scores are shifted above the fraction line, and not below it."
)
def shifted_numerator_only(Z):
    shifted = Z - Z.max(axis=1, keepdims=True)
    powers = np.exp(shifted)
    return powers / np.exp(Z).sum(axis=1, keepdims=True)
