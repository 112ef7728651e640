"""Self-checks of notebook 1."""

from typing import Any

import numpy as np

from labkit.checking.exercise import Case, Exercise, Rule

# Room for a guard of up to 1e-7 inside the logarithm.
COST_TOLERANCE = 1.5e-4

x_1d = np.array([0.5, 2.5, 4, 6, 7.5, 9.5])
X_2d = np.array([[0.5, 1.5], [1, 1], [1, 0.5], [2.5, 1.5], [2, 2], [1, 2.5]])
y_six = np.array([0, 0, 0, 1, 1, 1])


def _model(X: Any, y: Any, w: Any, b: float) -> dict[str, Any]:
    return {"X": np.array(X), "y": np.array(y), "w": np.array(w), "b": b}


SIX = _model(X_2d, y_six, [1.0, 1.0], 1.0)
UNEVEN = _model(
    [[1.5, -2, 0.5], [-1, 0.25, 2], [0, 1, -1.5], [2, 2, 1], [-0.5, -1, -2]],
    [1, 0, 1, 1, 1],
    [0.75, -0.5, 1.25],
    -0.75,
)
INTEGERS = _model([[1, 2], [-2, 1], [0, -3], [3, 1]], [0, 1, 0, 0], [1, -1], 1)
OTHER_MODEL = {"X": 2 - X_2d[::-1], "y": 1 - y_six, "w": np.array([-2.0, 0.5]), "b": -9.0}
ANY_SIZE = "Does your code assume a number of rows or features, or an equal share of each class?"
NEGATIVE_COST = Rule(
    "negative-cost",
    lambda _, cost: cost < 0,
    "A loss is never negative, and yours is. Which sign is off?",
)


def _model_cases() -> list[Case]:
    """The contract's corners, which the cost, the gradient and the stable cost share."""
    # Two confident mistakes among many rows: a fair guard barely shows, and heavy clipping does.
    scores = np.append(np.linspace(-3, 3, 1499), [-12.5, 12.5])
    labels = np.append(np.arange(1499) % 3 == 0, [1, 0]).astype(int)
    return [
        Case("the six training points", SIX),
        Case("five rows of three features, with uneven classes", UNEVEN, question=ANY_SIZE),
        Case("integer inputs", INTEGERS),
        Case(
            "two rows of two features",
            _model([[1.0, 3], [-2, 0.5]], [1, 0], [0.5, -1], 0.25),
            question="X is square here. Do you tell rows from columns by their number?",
        ),
        Case("one feature", _model([[-2.0], [1], [4]], [0, 1, 0], [0.5], 0.0), question=ANY_SIZE),
        Case("a single row", _model([[2.0, -1, 3]], [1], [0.5, 1, -1], 0.5), question=ANY_SIZE),
        Case(
            "rows that are all of class 0",
            _model([[20.0, 1], [-30, 2], [20, 1]], [0, 0, 0], [0.1, 0], -0.5),
            question="Does your code need both classes, distinct rows, or small features?",
        ),
        Case("zero parameters", _model(UNEVEN["X"], UNEVEN["y"], np.zeros(3), 0.0)),
        Case(
            "many rows, two of them confidently wrong",
            _model(scores[:, None], labels, [1.0], 0.0),
            question="Do you clip by more than 1e-7, leave rows out, or multiply many probabilities?",
        ),
    ]


def _sigmoid() -> Exercise:
    return Exercise(
        "sigmoid",
        [
            Case("five scores", {"z": np.array([-2.0, -0.5, 0, 1, 3])}),
            Case("a single number", {"z": 1.5}, question="Does your code work without an array?"),
            Case("a negative integer", {"z": -2}),
            Case("an array of integers", {"z": np.array([-3, 0, 2])}),
            Case("a table of scores", {"z": np.array([[-1.0, 0, 1], [2, -4, 0.5]])}),
            Case("an array of one score", {"z": np.array([0.0])}),
            Case("three dimensions", {"z": np.linspace(-2, 3, 4).reshape(2, 1, 2)}),
            Case(
                "scores far from zero",
                {"z": np.array([-25.0, -12, -7, 7, 12, 25])},
                question="Do you clip or round large scores, or their probabilities?",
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
                "These are not all between 0 and 1. Is every sign and bracket as in the formula?",
            ),
            Rule(
                "wrong-at-zero",
                lambda given, p: (abs(p[given["z"] == 0] - 0.5) > 1e-6).any(),
                "A score of 0 must give exactly one half. What does your code do with it?",
            ),
            Rule(
                "sign-flip",
                lambda given, p: ((p - 0.5) * given["z"] < 0).any(),
                "A positive score must give more than one half, and a negative one less. "
                "What is the sign in the exponent?",
            ),
        ],
        variations={"z": np.array([4.0, 2, 1, -1, -3])},
    )


def _predict() -> Exercise:
    def given(X: Any, w: Any, b: float) -> dict[str, Any]:
        return {"X": np.array(X), "w": w, "b": b}

    line = np.array([-30, -3, -1, -0.6, -0.3, -0.05, 0.05, 0.2, 0.4, 0.6, 0.8, 1, 3, 30])
    steps = np.array([[1.0, 1 + 2**-12], [1, 1 - 2**-12]])
    return Exercise(
        "predict",
        [
            Case("the six training points", given(X_2d, np.array([1.0, 1]), -2.75)),
            Case(
                "scores from far below zero to far above",
                given(line[:, None] * 2 - 1, np.array([0.5]), 0.5),
                question="Is it the probability that you compare with 0.5?",
            ),
            Case("three features", given(UNEVEN["X"], UNEVEN["w"], -0.75), question=ANY_SIZE),
            Case(
                "a point exactly on the boundary",
                given([[2.0, 1], [0, 0], [4, 1]], np.array([0.5, -0.25]), -0.75),
                question="Which class does a probability of exactly 0.5 get?",
            ),
            Case(
                "points just beside the boundary",
                given(steps, np.array([1.0, -1]), 0.0),
                question="Do you round the probability, or compare it with something other than 0.5?",
            ),
            Case("integer inputs", given(INTEGERS["X"], INTEGERS["w"], 1)),
            Case(
                "integer rows with decimal weights",
                given([[1, 0], [0, 1], [1, 1]], np.array([0.25, -0.75]), 0.125),
            ),
            Case(
                "w as a list", given(X_2d, [2, -1], -1.25), question="Does it need w as an array?"
            ),
            Case(
                "a table of one row", given([[1.0, 2]], np.array([1.0, 1]), 2.0), question=ANY_SIZE
            ),
            *(
                Case(
                    "one flat row",
                    given([2.0, -1], np.array([1.0, 0.5]), b),
                    question="X has shape (n,) here. Does your code need it to have rows?",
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
                "Not every value is 0 or 1. Does each row get a class?",
            )
        ],
        variations={"X": X_2d[::-1] * 3 - 4, "w": np.array([-4.0, 3]), "b": 9.0},
    )


def _compute_cost() -> Exercise:
    return Exercise(
        "compute_cost",
        _model_cases(),
        [
            "Start with the m probabilities, just as in `predict`, but do not turn them into classes.",
            "Make an array of m losses first. Multiplying by y and by 1 - y picks the right term.",
            "Look up `np.log`, which is the natural logarithm, and `np.mean`.",
        ],
        tolerance=COST_TOLERANCE,
        rules=[NEGATIVE_COST],
        unordered=("X", "y"),
        variations=OTHER_MODEL,
    )


def _compute_gradient() -> Exercise:
    return Exercise(
        "compute_gradient",
        _model_cases(),
        [
            "Both formulas share one array of m errors. Work that out first.",
            "`dj_dw` needs one sum for each column of X. Which shapes multiply to give (n,)?",
            "Look up `.T`, the transpose, and the `@` operator.",
        ],
        parts=("dj_dw", "dj_db"),
        unordered=("X", "y"),
        part_questions={
            "dj_db": "`dj_dw` is right, so your errors are too. Is `dj_db` just their mean?"
        },
        variations=OTHER_MODEL,
    )


def _gradient_descent() -> Exercise:
    def run(model: dict[str, Any], alpha: float, num_iters: int) -> dict[str, Any]:
        return {**model, "alpha": alpha, "num_iters": num_iters}

    flat = _model([[1.0], [1], [-1], [-1]], [0, 1, 0, 1], [0.0], 0.0)
    bumpy = _model([[1.0], [2], [3], [4]], [0, 1, 0, 1], [0.5], -1.0)
    every_step = "Do you always make exactly `num_iters` plain updates, and keep every cost?"
    return Exercise(
        "gradient_descent",
        [
            Case("three steps on the six training points", run(SIX, 0.5, 3)),
            Case("twelve steps on three features", run(UNEVEN, 0.25, 12), question=ANY_SIZE),
            Case("a single step", run(UNEVEN, 1.0, 1), question=every_step),
            Case("integer starting values", run(INTEGERS, 0.3, 4)),
            Case("a start at the lowest cost", run(flat, 0.1, 15), question=every_step),
            Case("steps so long that the cost rises", run(bumpy, 1.5, 6), question=every_step),
            Case("a long run", run(bumpy, 0.01, 1100), question=every_step),
        ],
        [
            "Each pass of the loop does three things: find the gradient, move, note the new cost.",
            "Call `compute_gradient` once a pass, so that w and b move from the same point.",
            "`w -= ...` writes into the caller's array. Plain `=` makes a new one.",
        ],
        parts=("w", "b", "J_history"),
        part_tolerances={"J_history": COST_TOLERANCE, "w": 1e-5, "b": 1e-5},
        unordered=("X", "y"),
        part_questions={
            "b": "w is right and b is not. Does b get the same kind of update?",
            "J_history": "w and b are right. Which w and b do you pass to `compute_cost`, and when?",
        },
        variations={**OTHER_MODEL, "alpha": 0.05, "num_iters": 5},
    )


def _fit(name: str, cases: list[Case], hints: list[str]) -> Exercise:
    (feature_name, features), *_ = cases[0].arguments.items()
    return Exercise(
        name,
        cases,
        hints,
        parts=("w", "b", "J_history"),
        part_tolerances={"J_history": COST_TOLERANCE, "w": 1e-5, "b": 1e-5},
        part_questions={
            "w": "The training takes another path. Does `gradient_descent` get the features as "
            "they are, zeros to start from, and a rate of 0.1?"
        },
        variations={feature_name: features / 2, "y": 1 - y_six, "num_iters": 5},
    )


def _fit_1d() -> Exercise:
    return _fit(
        "fit_1d",
        [
            Case("20 steps on the six points", {"x": x_1d, "y": y_six, "num_iters": 20}),
            Case(
                "12 steps on four integers",
                {"x": np.array([3, -1, 2, 0]), "y": np.array([1, 0, 1, 1]), "num_iters": 12},
                question="Does your code assume that there are six points?",
            ),
        ],
        [
            "`gradient_descent` does the work. You only prepare its six arguments.",
            "It wants a table with one column, and an array with one weight in it.",
            "Look up `reshape`, and what -1 means there; and `np.zeros`.",
        ],
    )


def _fit_2d() -> Exercise:
    return _fit(
        "fit_2d",
        [
            Case("20 steps on the six points", {"X": X_2d, "y": y_six, "num_iters": 20}),
            Case(
                "12 steps on three features",
                {"X": UNEVEN["X"], "y": UNEVEN["y"], "num_iters": 12},
                question="Is there one starting weight for each column of X, however many?",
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


def _accuracy() -> Exercise:
    def given(y_true: Any, y_pred: Any) -> dict[str, Any]:
        return {"y_true": np.array(y_true), "y_pred": np.array(y_pred)}

    return Exercise(
        "accuracy",
        [
            Case("seven labels", given([1, 0, 1, 1, 0, 1, 1], [1, 1, 1, 0, 0, 1, 1])),
            Case("nine labels", given([0, 0, 0, 0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 1, 1, 0, 1, 1])),
            Case("all of them wrong", given([0, 1, 1], [1, 0, 0])),
            Case("all right, and of one class", given([0, 0], [0, 0]), question=ANY_SIZE),
        ],
        [
            "Compare the two arrays element by element. What do you get?",
            "True counts as 1 and False as 0. What is the average of such an array?",
        ],
        tolerance=1e-7,
        variations=given([0, 0, 0, 0, 1, 0, 0], [0, 0, 0, 0, 0, 0, 0]),
    )


def _stable_cost() -> Exercise:
    extreme = "Do you still work out a probability, or `exp` of a large score, on the way?"
    far = [[-900.0], [900], [-800], [850], [0.5]]
    first, *corners = _model_cases()
    return Exercise(
        "stable_cost",
        [
            first,
            Case("w = [10, 10]", _model(X_2d, y_six, [10.0, 10], 0.0), question=extreme),
            Case("scores near ±900", _model(far, [1, 0, 0, 1, 1], [1.0], 2.0), question=extreme),
            Case("scores of a million", _model(far, [1, 0, 1, 0, 0], [1e3], 0.0), question=extreme),
            *corners,
        ],
        [
            "Work from the scores. You need neither `sigmoid` nor a probability.",
            "The trouble is e to the power of a large score. Note that 1 is e to the power 0.",
            "Look up `np.logaddexp`.",
        ],
        tolerance=COST_TOLERANCE,
        rules=[NEGATIVE_COST],
        unordered=("X", "y"),
        variations=OTHER_MODEL,
    )


def exercises() -> list[Exercise]:
    return [
        _sigmoid(),
        _predict(),
        _compute_cost(),
        _compute_gradient(),
        _gradient_descent(),
        _fit_1d(),
        _fit_2d(),
        _accuracy(),
        _stable_cost(),
    ]
