import numpy as np
from labkit import Case
from labkit import Exercise
ring = np.array([[1, 2], [1.5, 1.5], [0.5, 2.5], [3, 2], [-1, 1.5], [1, 4], [1.5, -0.5], [2.5, 3.5], [-0.5, 3]])
inside = np.array([1, 1, 1, 0, 0, 0, 0, 0, 0])
solid = np.c_[ring, [0, 2, -1, 1, 3, 0, -2, 1, 2]]
first = {'X': ring, 'y': inside, 'degree': 2, 'C': 3}
exercise = Exercise('fit_curved', [Case('nine points, at degree 2', first), Case('three features and three classes, at degree 3', {'X': solid, 'y': np.array([0, 1, 2, 2, 0, 2, 1, 2, 2]), 'degree': 3, 'C': 0.1}), Case('the nine points again, before a call on others', first, then=[-ring, inside, 2, 3])], ['Follow one row through the model. What has to happen to it before the classifier sees it?', 'A step can only work on the columns that the step before it hands on. Which columns have to be standardised?', 'Look up `make_pipeline`, and the first argument of `PolynomialFeatures`.'], parts=('predict_proba(0.9 * X)',), tolerance=0.005, observe=lambda model, X, *_: model.predict_proba(0.9 * X))
