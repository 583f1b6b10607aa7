"""The engine: from signals to what the missing hand is trying to do."""
