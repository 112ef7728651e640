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
every_step = (
    "Does your loop make exactly `num_iters` plain updates and keep every cost, however the cost "
    "behaves and however many steps there are?"
)
exercise = Exercise(
    "gradient_descent",
    [
        Case("three steps on the six training points", run(SIX, 0.5, 3)),
        Case("twelve steps on three features", run(UNEVEN, 0.25, 12), question=ANY_SIZE),
        Case("a single step", run(UNEVEN, 1.0, 1), question=every_step),
        Case("integer starting values", run(INTEGERS, 0.3, 4)),
        Case("a start at the lowest cost", run(flat, 0.1, 15), question=every_step),
        Case("steps so long that the cost rises", run(bumpy, 1.5, 6), question=every_step),
        Case("a long run", run(bumpy, 0.01, 1100), question=every_step, graded=False),
    ],
    [
        "Each pass of the loop does three things: find the gradient, move, note the new cost.",
        "Call `compute_gradient` once a pass, so that w and b move from the same point.",
        "`w -= ...` writes into the caller's array. Plain `=` makes a new one.",
    ],
    parts=("w", "b", "J_history"),
    part_tolerances={"J_history": COST_TOLERANCE, "w": 1e-5, "b": 1e-5},
    unrounded=True,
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
    "Each cost in your history is the one from before its update. Which does the text ask for?"
)
def history_timing(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w - alpha * dj_dw
        b = b - alpha * dj_db
        J_history.append(compute_cost(X, y, w + alpha * dj_dw, b + alpha * dj_db))
    return w, b, J_history


@exercise.slip("Each cost is that of the new w with the old b. When do you note it?")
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
    "The history holds only the last cost. Is each cost added to the same list, inside the loop?"
)
def history_last_only(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w - alpha * dj_dw
        b = b - alpha * dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history[-1:]


@exercise.slip("The history holds only the first cost here. Do you note one after every update?")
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


@exercise.slip("b comes back as it was given. Do you update it, and return the new value?")
def bias_dropped(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w - alpha * dj_dw
        b = b
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history


@exercise.slip("w comes back as it was given. Do you update it, and return the new value?")
def weights_frozen(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w
        b = b - alpha * dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history


@exercise.slip("Only one update is made. Does your function `return` before the loop is done?")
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


@exercise.slip("b moves by its whole slope in each step. Is the slope multiplied by alpha?")
def rate_missing_for_bias(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w - alpha * dj_dw
        b = b - dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history


@exercise.slip("w moves by its whole slope in each step. Is the slope multiplied by alpha?")
def rate_missing_for_weights(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w - dj_dw
        b = b - alpha * dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history


@exercise.slip(
    "Your steps are m times too short. The gradient is a mean already: do you divide by m again?"
)
def divided_again(X, y, w, b, alpha, num_iters):
    J_history = []
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w = w - alpha / len(y) * dj_dw
        b = b - alpha / len(y) * dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history


@exercise.slip("This is the run that starts from zeros. Which w and b should it start from?")
def starts_at_zero(X, y, w, b, alpha, num_iters):
    J_history = []
    w, b = np.zeros(len(w)), 0
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w, b = w - alpha * dj_dw, b - alpha * dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history


@exercise.slip("This is the run that starts with w at zero. Which w should it start from?")
def weights_start_at_zero(X, y, w, b, alpha, num_iters):
    J_history = []
    w = np.zeros(len(w))
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w, b = w - alpha * dj_dw, b - alpha * dj_db
        J_history.append(compute_cost(X, y, w, b))
    return w, b, J_history


@exercise.slip(
    "Every cost in your history is that of the starting point. Which w and b does `compute_cost` "
    "get?"
)
def history_of_the_start(X, y, w, b, alpha, num_iters):
    J_history = []
    start = w, b
    for _ in range(num_iters):
        dj_dw, dj_db = compute_gradient(X, y, w, b)
        w, b = w - alpha * dj_dw, b - alpha * dj_db
        J_history.append(compute_cost(X, y, *start))
    return w, b, J_history
