import numpy as np

from labkit import Case, Exercise

exercise = Exercise(
    "recall",
    [
        Case("a matrix of 28 tumours", {"matrix": np.array([[7, 2], [4, 15]])}),
        Case("a model that misses most", {"matrix": np.array([[3, 10], [1, 5]])}),
        Case("a model that misses none", {"matrix": np.array([[6, 0], [9, 2]])}),
    ],
    [
        "Recall looks only at the tumours that really are malignant. Where are those counted?",
        "Malignant is label 0, and rows are true labels. Which entry of that row was caught?",
    ],
    tolerance=1e-7,
)


@exercise.slip("You divide by all the flagged tumours. Which tumours does recall look at?")
def precision(matrix):
    return matrix[0, 0] / (matrix[0, 0] + matrix[1, 0])


@exercise.slip("This is the recall of the benign class. Which label is malignant here?")
def benign_recall(matrix):
    return matrix[1, 1] / (matrix[1, 1] + matrix[1, 0])


@exercise.slip(
    "This is about the tumours that were called benign. Which row holds the malignant ones?"
)
def benign_precision(matrix):
    return matrix[1, 1] / (matrix[1, 1] + matrix[0, 1])


@exercise.slip("This is the accuracy. Which tumours does recall leave out?")
def accuracy(matrix):
    return matrix.trace() / matrix.sum()


@exercise.slip("You divide by all tumours. Which ones does recall look at?")
def share_of_all(matrix):
    return matrix[0, 0] / matrix.sum()


@exercise.slip(
    "You get 1 plus the number missed. What is worked out first, the division or the sum?"
)
def operator_precedence(matrix):
    return matrix[0, 0] / matrix[0, 0] + matrix[0, 1]


@exercise.slip(
    "This is the share of malignant tumours that were missed. Which entry counts those that were "
    "caught?"
)
def miss_rate(matrix):
    return matrix[0, 1] / matrix[0].sum()
