import numpy as np

from labkit import Case, Exercise, Rule

exercise = Exercise(
    "sigmoid",
    [
        Case("five scores", {"z": np.array([-2.0, -0.5, 0, 1, 3])}),
        Case("a single number", {"z": 1.5}, question="Here `z` is one number, not an array."),
        Case("a negative integer", {"z": -2}),
        Case("an array of integers", {"z": np.array([-3, 0, 2])}),
        Case("a table of scores", {"z": np.array([[-1.0, 0, 1], [2, -4, 0.5]])}),
        Case("an array of one score", {"z": np.array([0.0])}),
        Case("three dimensions", {"z": np.linspace(-2, 3, 4).reshape(2, 1, 2)}),
        Case(
            "scores far from zero",
            {"z": np.array([-25.0, -12, -7, 7, 12, 25])},
            question="Here the probabilities are very close to 0 and 1. Do you clip or round anything?",
        ),
    ],
    [
        "Read the formula from the inside out: what happens to z first, and what last?",
        "Arithmetic on a NumPy array acts on every element, so you need no loop and no `if`.",
        "Look up `np.exp`, and mind the brackets around the denominator.",
    ],
    tolerance=2e-7,
    rules=[
        Rule(
            "out-of-range",
            lambda _, p: ((p < 0) | (p > 1)).any(),
            "These are not all between 0 and 1.",
        ),
        Rule(
            "wrong-at-zero",
            lambda given, p: (abs(p[given["z"] == 0] - 0.5) > 1e-6).any(),
            "A score of 0 must give exactly one half, and yours does not. Work through your line "
            "by hand with z = 0.",
        ),
        Rule(
            "wrong-side",
            lambda given, p: ((p - 0.5) * given["z"] < 0).any(),
            "A positive score must give more than one half, and a negative one less. Some of "
            "yours are on the wrong side.",
        ),
    ],
)


@exercise.slip("Your curve falls where it should rise. What is the sign in the exponent?")
def sign_flip(z):
    return 1 / (1 + np.exp(z))


@exercise.slip(
    "Your values are the denominator of the formula. Is the division missing, or the brackets "
    "around the denominator?"
)
def operator_precedence(z):
    return 1 / 1 + np.exp(-z)


@exercise.slip(
    "A negative score gets the probability of its positive twin. What should happen below zero?"
)
def negative_branch(z):
    return 1 / (1 + np.exp(-np.abs(z)))


@exercise.slip(
    "These are the values with a minus in the denominator, where the formula has a plus."
)
def minus_for_plus(z):
    return 1 / (1 - np.exp(-z))


@exercise.slip(
    "These are the values with the minus in front of `exp`. Where does the formula have it?"
)
def minus_outside(z):
    return 1 / (1 + -np.exp(z))


@exercise.slip("Your values are e to the power z. Where is the 1 of the denominator?")
def missing_one(z):
    return 1 / (np.exp(-z))


@exercise.slip("These are the values of the formula without its exponential.")
def missing_exp(z):
    return 1 / (1 + -z)


@exercise.slip("The curve is too shallow. Is the base of your power 2, not e?")
def base_two(z):
    return 1 / (1 + np.exp2(-z))


@exercise.slip("The curve is too steep. Is the base of your power 10, not e?")
def base_ten(z):
    return 1 / (1 + 10.0**-z)


@exercise.slip("Very close, but not exact. Did you type in a rounded value of e?")
def rough_e(z):
    return 1 / (1 + 2.718**-z)


@exercise.slip(
    "These are the values of `tanh`, which runs from -1 to 1. What range does a probability have?"
)
def tanh(z):
    return np.tanh(z)


@exercise.slip("The curve is twice as steep as it should be. Where is z doubled?")
def tanh_unhalved(z):
    return 1 / (1 + np.exp(-2 * z))


@exercise.slip("This is the slope of the sigmoid. Can you return the sigmoid itself?")
def derivative(z):
    return np.exp(-z) / (1 + np.exp(-z)) ** 2


@exercise.slip("Your values are all 0 or 1. Can you return the probabilities, with their decimals?")
def thresholded(z):
    return 1 * (z >= 0)
