import numpy as np
from labkit import Case
from labkit import Exercise
from .common import OTHER_SIZES
from .common import X
from .common import petals
from .common import y
flowers = np.c_[petals, X[:, 1] - 3]
train, test = (np.r_[0:50:4, 50:100:3, 100:150:2], np.r_[17:150:3])
given = {'X_train': flowers[train], 'y_train': y[train], 'X_test': flowers[test], 'y_test': y[test]}
few, new = (np.r_[0:50:17, 50:100:13, 100:150:8], np.r_[45:145:17])
fewer = {'X_train': petals[few], 'y_train': y[few], 'X_test': petals[new], 'y_test': y[new]}
exercise = Exercise('c_sweep', [Case('100 flowers with three features', given, graded=False), Case('20 flowers with two features', fewer, question=OTHER_SIZES, graded=False)], ['Make the eleven values first. Then, for each: fit, note the weights, note the accuracy.', '`model.estimators_` holds one model a class, and each has a `coef_` of shape (1, n).', 'Look up `np.logspace`, whose end point is included.'], parts=('Cs', 'weights', 'accuracies'), part_tolerances={'Cs': 1e-10, 'weights': 0.0005}, unrounded=True)
