"""Reads and writes tables. This is the one place that works out a file's layout."""
