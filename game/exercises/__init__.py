"""The rules of the exercises, and their level files. Pure: no clock, window or device."""
