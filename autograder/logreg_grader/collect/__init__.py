"""Station 1: which notebooks each student handed in, and which of them a delivery is for."""
