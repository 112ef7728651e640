from typing import Any
from labkit import Case
from labkit import Exercise
from .common import ANY_SIZE
from .common import COST_TOLERANCE
from .common import INTEGERS
from .common import SIX
from .common import UNEVEN
from .common import model

def run(model: dict[str, Any], alpha: float, num_iters: int) -> dict[str, Any]:
    return {**model, 'alpha': alpha, 'num_iters': num_iters}
flat = model([[1.0], [1], [-1], [-1]], [0, 1, 0, 1], [0.0], 0.0)
bumpy = model([[1.0], [2], [3], [4]], [0, 1, 0, 1], [0.5], -1.0)
every_step = 'Does your loop make exactly `num_iters` plain updates and keep every cost, however the cost behaves and however many steps there are?'
exercise = Exercise('gradient_descent', [Case('three steps on the six training points', run(SIX, 0.5, 3)), Case('twelve steps on three features', run(UNEVEN, 0.25, 12), question=ANY_SIZE), Case('a single step', run(UNEVEN, 1.0, 1), question=every_step), Case('integer starting values', run(INTEGERS, 0.3, 4)), Case('a start at the lowest cost', run(flat, 0.1, 15), question=every_step), Case('steps so long that the cost rises', run(bumpy, 1.5, 6), question=every_step), Case('a long run', run(bumpy, 0.01, 1100), question=every_step, graded=False)], ['Each pass of the loop does three things: find the gradient, move, note the new cost.', 'Call `compute_gradient` once a pass, so that w and b move from the same point.', "`w -= ...` writes into the caller's array. Plain `=` makes a new one."], parts=('w', 'b', 'J_history'), part_tolerances={'J_history': COST_TOLERANCE, 'w': 1e-05, 'b': 1e-05}, unrounded=True)
