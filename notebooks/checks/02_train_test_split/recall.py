import numpy as np
from labkit import Case
from labkit import Exercise
exercise = Exercise('recall', [Case('a matrix of 28 tumours', {'matrix': np.array([[7, 2], [4, 15]])}), Case('a model that misses most', {'matrix': np.array([[3, 10], [1, 5]])}), Case('a model that misses none', {'matrix': np.array([[6, 0], [9, 2]])})], ['Recall looks only at the tumours that really are malignant. Where are those counted?', 'Malignant is label 0, and rows are true labels. Which entry of that row was caught?'], tolerance=1e-07)
