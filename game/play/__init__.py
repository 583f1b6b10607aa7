"""The loop that joins an engine, an activity and a view."""
