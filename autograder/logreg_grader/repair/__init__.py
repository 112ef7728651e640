"""Station 2: from the notebook as it was handed in to the notebook that is run."""
