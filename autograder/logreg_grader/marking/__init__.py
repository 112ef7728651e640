"""The marking page: one written question at a time, across the class."""
