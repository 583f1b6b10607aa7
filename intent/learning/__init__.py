"""Regression, validation and the model file."""
