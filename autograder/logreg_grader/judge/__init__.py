"""Station 4: running the unchanged test cells, outside the process that holds student code."""
