import numpy as np
from labkit import Case
from labkit import Exercise
exercise = Exercise('precision', [Case('a matrix of 28 tumours', {'matrix': np.array([[7, 2], [4, 15]])}), Case('a model that flags every tumour', {'matrix': np.array([[3, 0], [10, 0]])}), Case('a model whose alarms are all false', {'matrix': np.array([[0, 5], [2, 9]])})], ['Go back to the table of the four outcomes. In which two was the tumour flagged?', 'Of those two, which is a true alarm? The matrix is indexed as `matrix[row, column]`.'], tolerance=1e-07)
