from labkit import datasets
X, y, _ = datasets.breast_cancer()
