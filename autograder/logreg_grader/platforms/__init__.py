"""Learning platforms: reading a download, filling a grade sheet, packing feedback."""
