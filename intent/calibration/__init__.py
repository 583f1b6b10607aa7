"""Cues, prompt schedules and the signal check."""
