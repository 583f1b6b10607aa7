"""The therapist's web pages."""
