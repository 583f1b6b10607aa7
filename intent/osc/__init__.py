"""OSC streams, out and in."""
