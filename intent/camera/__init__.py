"""Joint angles of the intact hand, from one ordinary camera."""
