import numpy as np
from labkit import Case
from labkit import Exercise
from labkit import Rule
from labkit import datasets
from .common import OTHER_SIZES
X, y, _ = datasets.breast_cancer()
given = {'X_train': X[::9, :6], 'y_train': y[::9], 'Cs': np.array([100, 0.01, 3, 0.2])}
fewer = {'X_train': X[2::15, 8:11], 'y_train': y[2::15], 'Cs': np.array([0.003, 2])}
exercise = Exercise('choose_c', [Case('64 tumours and four values of C', given, graded=False), Case('38 tumours and two values of C', fewer, question=OTHER_SIZES, graded=False)], ['Each C needs one number: its log loss, averaged over the five folds.', 'Hand the unfitted pipeline to `cross_val_score`, which does all the fitting.', "scikit-learn's scores grow as models get better, hence the `neg_`. Look up `np.argmin`."], parts=('best_C', 'losses'), part_tolerances={'losses': 0.002}, unrounded=True, rules=[Rule('not-the-lowest', lambda given, best, losses: best != given['Cs'][losses.argmin()], '`best_C` is not the value of C at which your own `losses` is lowest.')])
