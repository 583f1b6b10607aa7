"""Recordings, devices and cameras."""
