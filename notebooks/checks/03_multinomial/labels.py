import numpy as np
from labkit import Case
from labkit import Exercise
P = np.array([[0.1, 0.2, 0.7], [0.4, 0.35, 0.25], [0.2, 0.5, 0.3]])
more = np.vstack([P, np.roll(P, 1, axis=1), P[:, ::-1]])
exercise = Exercise('labels', [Case('three rows', {'P': P, 'classes': np.array([0, 1, 2])}), Case('nine rows', {'P': more, 'classes': np.array([0, 1, 2])}), Case('classes that are not 0, 1, 2', {'P': more, 'classes': np.array([7, 3, 9])}, question='Here the labels in `classes` are not the positions of the columns, and not sorted.'), Case('one row of two classes', {'P': np.array([[0.3, 0.7]]), 'classes': np.array([-1, 4])}), Case('four classes', {'P': np.eye(4)[::-1], 'classes': np.array([1, 2, 3, 4])})], ["There are two steps: find each row's best column, then that column's label.", 'An array can be indexed with a whole array of positions at once.', 'Look up `np.argmax` and its `axis`.'])
