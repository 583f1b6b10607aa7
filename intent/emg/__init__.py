"""Decoding muscle signals."""
