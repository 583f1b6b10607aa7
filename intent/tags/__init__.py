"""Optical myography: finger movements read from printed tags on the forearm."""
