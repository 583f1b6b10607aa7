"""Inputs, fusion, the step and the live process."""
