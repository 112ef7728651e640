import numpy as np
from labkit import Case
from .common import training_exercise
from .common import x_1d
from .common import y_six
exercise = training_exercise('fit_1d', [Case('20 steps on the six points', {'x': x_1d, 'y': y_six, 'num_iters': 20}), Case('12 steps on four integers', {'x': np.array([3, -1, 2, 0]), 'y': np.array([1, 0, 1, 1]), 'num_iters': 12}, question='Here there are four points, they are integers, and `num_iters` is 12.')], ['`gradient_descent` does the work. You only prepare its six arguments.', 'It wants a table with one column, and an array with one weight in it.', 'Look up `reshape`, and what -1 means there; and `np.zeros`.'])
