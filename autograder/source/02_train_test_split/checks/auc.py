import numpy as np

from labkit import Case, Exercise


def given(y, p_malignant):
    return {"y": np.array(y), "p_malignant": np.array(p_malignant)}


exercise = Exercise(
    "auc",
    [
        Case(
            "three malignant and five benign tumours",
            given([1, 0, 1, 0, 1, 1, 0, 1], [0.1, 0.9, 0.6, 0.45, 0.3, 0.449, 0.35, 0.2]),
        ),
        Case(
            "tumours that share a probability",
            given([0, 1, 0, 1, 0, 1, 0], [0.7, 0.7, 0.7, 0.2, 0.2, 0.2, 0.9]),
        ),
        Case("a model that ranks badly", given([0, 1, 1, 1], [0.3, 0.8, 0.0, 1.0])),
    ],
    [
        "Try it on paper: malignant tumours at 0.9 and 0.4, benign ones at 0.6, 0.4 and 0.1. List "
        "the pairs. You should find six, and a result of 0.75.",
        "The pairs are made of two groups of probabilities, which need not be the same size. How "
        "can you meet every member of one with every member of the other?",
    ],
    tolerance=1e-7,
)


def leads(y, p_malignant):
    """By how much the malignant tumour leads, in each pair."""
    return np.subtract.outer(p_malignant[y == 0], p_malignant[y == 1])


def share(lead):
    return np.mean(np.heaviside(lead, 0.5))


@exercise.slip(
    "This is the share of pairs in the wrong order. Which label is malignant, and should its "
    "probability be the higher or the lower?"
)
def wrong_way_round(y, p_malignant):
    return share(-leads(y, p_malignant))


@exercise.slip("A tied pair counts 0 here. What should it count?")
def ties_lose(y, p_malignant):
    return np.mean(leads(y, p_malignant) > 0)


@exercise.slip("A tied pair counts 1 here. What should it count?")
def ties_win(y, p_malignant):
    return np.mean(leads(y, p_malignant) >= 0)


@exercise.slip("A tied pair counts one and a half here. Do you count it as a win too?")
def ties_counted_twice(y, p_malignant):
    lead = leads(y, p_malignant)
    return np.mean(lead >= 0) + np.mean(lead == 0) / 2


@exercise.slip("This leaves the tied pairs out altogether. Are they not pairs too?")
def ties_dropped(y, p_malignant):
    lead = leads(y, p_malignant)
    return share(lead[lead != 0])


@exercise.slip("This is the total over the pairs. Is a total asked for, or a share?")
def total(y, p_malignant):
    lead = leads(y, p_malignant)
    return share(lead) * lead.size


@exercise.slip("This divides by the number of tumours. How many pairs are there?")
def per_tumour(y, p_malignant):
    lead = leads(y, p_malignant)
    return share(lead) * lead.size / len(y)


@exercise.slip("This divides by the pairs of any two tumours. Which pairs are asked for?")
def per_any_pair(y, p_malignant):
    lead = leads(y, p_malignant)
    return share(lead) * lead.size / (len(y) * (len(y) - 1) / 2)


@exercise.slip("This gives each tumour at most one partner, as `zip` does. Is that every pair?")
def zipped(y, p_malignant):
    return share(leads(y, p_malignant).diagonal())


@exercise.slip("This compares labels predicted at 0.5. Does the AUC use a threshold?")
def thresholded(y, p_malignant):
    return share(leads(y, 1.0 * (p_malignant >= 0.5)))


@exercise.slip("This is the accuracy at a threshold of 0.5. Where are the pairs?")
def accuracy(y, p_malignant):
    return np.mean((p_malignant >= 0.5) == (y == 0))
