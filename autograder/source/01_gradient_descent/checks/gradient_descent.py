from typing import Any

from labkit import Case, Exercise

from .common import (
    ANY_SIZE,
    COST_TOLERANCE,
    INTEGERS,
    SIX,
    UNEVEN,
    model,
)


def run(model: dict[str, Any], alpha: float, num_iters: int) -> dict[str, Any]:
    return {**model, "alpha": alpha, "num_iters": num_iters}


flat = model([[1.0], [1], [-1], [-1]], [0, 1, 0, 1], [0.0], 0.0)
bumpy = model([[1.0], [2], [3], [4]], [0, 1, 0, 1], [0.5], -1.0)
every_step = "Do you always make exactly `num_iters` plain updates, and keep every cost?"
exercise = Exercise(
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
)


@exercise.slip("Your steps go uphill. Do you add the gradient, or subtract it?")
def sign_flip(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w + alpha * dj_dw
        b = b + alpha * dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history


@exercise.slip("w goes downhill and b goes uphill. What is the sign in the update of b?")
def bias_uphill(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w - alpha * dj_dw
        b = b + alpha * dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history


@exercise.slip("b goes downhill and w goes uphill. What is the sign in the update of w?")
def weights_uphill(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w + alpha * dj_dw
        b = b - alpha * dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history


@exercise.slip(
    "w and b are right, but the costs lag by one step. Do you note the cost before the update, or"
    " after?"
)
def history_timing(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w - alpha * dj_dw
        b = b - alpha * dj_db
        J_history.append(compute_cost(X, y, w + alpha * dj_dw, b + alpha * dj_db))
    return w, b, J_history


@exercise.slip("Do you note the cost after w has moved, but before b has?")
def history_between(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w - alpha * dj_dw
        b = b - alpha * dj_db
        J_history.append(compute_cost(X, y, w, b + alpha * dj_db))
    return w, b, J_history


@exercise.slip("The history has one cost too many. Does it begin with the cost before any update?")
def history_with_start(X, y, w, b, alpha, num_iters):
    J_history = [compute_cost(X, y, w, b)]
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w - alpha * dj_dw
        b = b - alpha * dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history


@exercise.slip(
    "The history holds only the last cost. Is `append` outside the loop, or the list made anew "
    "inside it?"
)
def history_last_only(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w - alpha * dj_dw
        b = b - alpha * dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history[-1:]


@exercise.slip("Most costs are missing from the history. Do you note one after every update?")
def history_sparse(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w - alpha * dj_dw
        b = b - alpha * dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history[::100]


@exercise.slip("The slope for b is taken after w has moved. Can both slopes come from one call?")
def non_simultaneous(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w - alpha * dj_dw
        b = b - alpha * compute_gradient(X, y, w, b)[1]
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history


@exercise.slip("The slope for w is taken after b has moved. Can both slopes come from one call?")
def non_simultaneous_bias_first(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w - alpha * compute_gradient(X, y, w, b - alpha * dj_db)[0]
        b = b - alpha * dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history


@exercise.slip("b never moves. Where is its update?")
def bias_dropped(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w - alpha * dj_dw
        b = b
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history


@exercise.slip("w never moves. Where is its update?")
def weights_frozen(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w
        b = b - alpha * dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history


@exercise.slip("Only one update is made. Is `return` inside the loop?")
def return_in_loop(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(1):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w - alpha * dj_dw
        b = b - alpha * dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history


@exercise.slip("One update is missing. How many times does your loop run?")
def one_short(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters - 1):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w - alpha * dj_dw
        b = b - alpha * dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history


@exercise.slip("There is one update too many. How many times does your loop run?")
def one_extra(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters + 1):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w - alpha * dj_dw
        b = b - alpha * dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history


@exercise.slip(
    "Every step uses the first slope. Is the gradient found again, at the new w and b, in each "
    "pass?"
)
def stale_gradient(X, y, w, b, alpha, num_iters):
    J_history = []
    first = compute_gradient(X, y, w, b)
    for _ in range(num_iters):
        dj_dw, dj_db = first
        w = w - alpha * dj_dw
        b = b - alpha * dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history


@exercise.slip("b takes steps of the wrong length. Is its slope multiplied by alpha?")
def rate_missing_for_bias(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w - alpha * dj_dw
        b = b - dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history


@exercise.slip("w takes steps of the wrong length. Is its slope multiplied by alpha?")
def rate_missing_for_weights(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w - dj_dw
        b = b - alpha * dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history


@exercise.slip(
    "Your steps are m times too short. Do you divide by m again? The gradient is a mean already."
)
def divided_again(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w - alpha / len(y) * dj_dw
        b = b - alpha / len(y) * dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history
