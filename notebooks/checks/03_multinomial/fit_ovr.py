from labkit import datasets
from .common import fitting_exercise
exercise = fitting_exercise('fit_ovr', datasets.breast_cancer().X[48:60, [0, 1, 2, 5, 8]], ['One model goes inside another: the outer one makes a copy of it for each class.', '`C`, `tol` and `max_iter` are settings of the inner one. Call `fit` on the outer one.'])
