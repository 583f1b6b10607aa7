"""The course of a therapy session: questions, calibration, levels and rests. Pure."""
