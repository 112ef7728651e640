"""Station 5: marks into nbgrader's gradebook, and notebooks into its formgrader."""
