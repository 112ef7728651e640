import numpy as np

from labkit import Case, Exercise

exercise = Exercise(
    "precision",
    [
        Case("a matrix of 28 tumours", {"matrix": np.array([[7, 2], [4, 15]])}),
        Case("a model that flags every tumour", {"matrix": np.array([[3, 0], [10, 0]])}),
        Case("a model whose alarms are all false", {"matrix": np.array([[0, 5], [2, 9]])}),
    ],
    [
        "Go back to the table of the four outcomes. In which two was the tumour flagged?",
        "Of those two, which is a true alarm? The matrix is indexed as `matrix[row, column]`.",
    ],
    tolerance=1e-7,
)


@exercise.slip("This is the recall. Do you divide by the malignant tumours, or the flagged ones?")
def recall(matrix):
    return matrix[0, 0] / matrix[0].sum()


@exercise.slip("This is about the tumours that were not flagged. Which label does a flag give?")
def benign_precision(matrix):
    return matrix[1, 1] / matrix[:, 1].sum()


@exercise.slip("This is the share of benign tumours that were cleared. Which ones were flagged?")
def benign_recall(matrix):
    return matrix[1, 1] / matrix[1].sum()


@exercise.slip("This is the share of alarms that are false. Which share is asked for?")
def false_share(matrix):
    return matrix[1, 0] / matrix[:, 0].sum()


@exercise.slip("This is the accuracy. Which tumours does precision leave out?")
def accuracy(matrix):
    return matrix.trace() / matrix.sum()


@exercise.slip("Do you divide by all tumours, or by the flagged ones?")
def share_of_all(matrix):
    return matrix[0, 0] / matrix.sum()


@exercise.slip("This is the share of all tumours that were flagged. How many alarms are true?")
def share_flagged(matrix):
    return matrix[:, 0].sum() / matrix.sum()


@exercise.slip("This divides by the false alarms alone. Are the caught tumours flagged too?")
def true_per_false(matrix):
    return matrix[0, 0] / matrix[1, 0]


@exercise.slip("Are the brackets around the denominator missing?")
def operator_precedence(matrix):
    return matrix[0, 0] / matrix[0, 0] + matrix[1, 0]
