"""What several of this notebook's checks share."""

from labkit import datasets

X, y, _ = datasets.breast_cancer()
