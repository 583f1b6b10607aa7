"""One simulated arm, seen as EMG or as tags."""
