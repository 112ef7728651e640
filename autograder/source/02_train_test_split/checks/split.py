from typing import Any

import numpy as np

from labkit import Case, Exercise


def rows(count: int) -> dict[str, Any]:
    number = np.arange(count)
    return {"X": np.c_[number, 100 + number], "y": (number % 3 > 0).astype(int)}


first = rows(20)
exercise = Exercise(
    "split",
    [
        Case("20 numbered rows", first),
        Case(
            "101 rows and another seed",
            {**rows(101), "seed": 0},
            question="Here `seed` is 0, and 30% of the rows is not a whole number. Do you pass on `seed` "
            "as it is, and the test size as a fraction?",
        ),
    ],
    [
        "One call does it all. It takes the arrays first, then settings by name.",
        "Three settings matter: the test share, the seed, and what to stratify by.",
        "Run `train_test_split?` in a new cell, and note the order of what it returns.",
    ],
    parts=("X_train", "X_test", "y_train", "y_test"),
)


@exercise.slip("This is the split without stratifying. Which setting keeps the class shares equal?")
def not_stratified(X, y, seed=1):
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, random_state=seed)
    return X_train, X_test, y_train, y_test


@exercise.slip("The rows are cut in their original order. Are they shuffled, and stratified?")
def not_shuffled(X, y, seed=1):
    X_train, X_test, y_train, y_test = train_test_split(
        X, y, test_size=0.3, random_state=seed, shuffle=False
    )
    return X_train, X_test, y_train, y_test


@exercise.slip("The test set is the larger one. Is 30% your test share, or your training share?")
def sizes_swapped(X, y, seed=1):
    X_train, X_test, y_train, y_test = train_test_split(
        X, y, train_size=0.3, random_state=seed, stratify=y
    )
    return X_train, X_test, y_train, y_test


@exercise.slip(
    "A quarter of the rows is held back, which is the default. Which share does the text ask for?"
)
def default_size(X, y, seed=1):
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=seed, stratify=y)
    return X_train, X_test, y_train, y_test


@exercise.slip("20% of the rows are held back. How many does the text ask for?")
def fifth_held_back(X, y, seed=1):
    X_train, X_test, y_train, y_test = train_test_split(
        X, y, test_size=0.2, random_state=seed, stratify=y
    )
    return X_train, X_test, y_train, y_test


@exercise.slip(
    "This is the split of seed 1, though `seed` is 0 here. Do you pass `seed` on as it is?"
)
def seed_fixed(X, y, seed=1):
    X_train, X_test, y_train, y_test = train_test_split(
        X, y, test_size=0.3, random_state=1, stratify=y
    )
    return X_train, X_test, y_train, y_test
