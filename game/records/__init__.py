"""Patients and their sessions in SQLite, and the files that carry them."""
