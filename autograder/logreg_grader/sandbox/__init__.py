"""Station 3: running student code in a fresh, confined process that answers in plain data."""
