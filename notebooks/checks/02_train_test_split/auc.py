import numpy as np
from labkit import Case
from labkit import Exercise

def given(y, p_malignant):
    return {'y': np.array(y), 'p_malignant': np.array(p_malignant)}
exercise = Exercise('auc', [Case('three malignant and five benign tumours', given([1, 0, 1, 0, 1, 1, 0, 1], [0.1, 0.9, 0.6, 0.45, 0.3, 0.449, 0.35, 0.2])), Case('tumours that share a probability', given([0, 1, 0, 1, 0, 1, 0], [0.7, 0.7, 0.7, 0.2, 0.2, 0.2, 0.9])), Case('a model that ranks badly', given([0, 1, 1, 1], [0.3, 0.8, 0.0, 1.0]))], ['Try it on paper: malignant tumours at 0.9 and 0.4, benign ones at 0.6, 0.4 and 0.1. List the pairs. You should find six, and a result of 0.75.', 'The pairs are made of two groups of probabilities, which need not be the same size. How can you meet every member of one with every member of the other?'], tolerance=1e-07)
