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


@exercise.slip(
    "You divide by all the flagged tumours, which gives a measure called precision. Do you add up"
    " a column, or a row?"
)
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


@exercise.slip("Do you divide by all tumours, or by the malignant ones?")
def share_of_all(matrix):
    return matrix[0, 0] / matrix.sum()


@exercise.slip("Are the brackets around the denominator missing?")
def operator_precedence(matrix):
    return matrix[0, 0] / matrix[0, 0] + matrix[0, 1]
