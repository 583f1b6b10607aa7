"""Exercises, pictures, records and commands, on top of the engine."""
