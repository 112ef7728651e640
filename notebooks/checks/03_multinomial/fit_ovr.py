import numpy as np
from labkit import datasets
from .common import fitting_exercise
from .common import petals
from .common import y
jumbled = {'X': datasets.breast_cancer().X[:60, [0, 1, 2, 5, 8]], 'y': np.arange(60) % 3}
exercise = fitting_exercise('fit_ovr', petals, y, jumbled, ['One model goes inside another: the outer one makes a copy of it for each class.', '`C`, `tol` and `max_iter` are settings of the inner one. Call `fit` on the outer one.'])
