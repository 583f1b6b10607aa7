"""A movement's times and angles, packed small: whole numbers, as differences, deflated."""

import zlib

import numpy as np

from intent.arrays import Floats

TICK_S = 1e-5
STEP_DEG = 0.01
MOST_BYTES = 2**26
"""Unpacked: three hours of 24 joints at 60 Hz."""

_WHOLE = np.dtype("<i4")
_UNMEASURED = np.iinfo(_WHOLE).min


def pack(time_s: Floats, angles_deg: Floats) -> bytes:
    """Pack (n,) rising times and (n, joints) angles. Times are kept from the first one."""
    order = np.arange(len(time_s))
    ticks = np.maximum.accumulate(np.rint((time_s - time_s[:1]) / TICK_S) - order) + order
    steps = np.where(np.isfinite(angles_deg), np.rint(angles_deg / STEP_DEG), _UNMEASURED)
    whole = np.vstack([ticks, steps.T]).clip(_UNMEASURED, -_UNMEASURED - 1).astype(_WHOLE)
    differences = np.ascontiguousarray(np.diff(whole, prepend=_WHOLE.type(0)))
    # With the first byte of every number together, then the second and so on, most of it is long runs.
    return zlib.compress(differences.view(np.uint8).reshape(-1, _WHOLE.itemsize).T.tobytes(), 1)


def unpack(samples: bytes, joints: int) -> tuple[Floats, Floats]:
    """Return the times and angles. Raises `ValueError` for bytes that `pack` did not make."""
    inflater = zlib.decompressobj()
    try:
        planes = np.frombuffer(inflater.decompress(samples, MOST_BYTES), np.uint8)
    except zlib.error as error:
        raise ValueError("the samples are damaged") from error
    differences = planes.reshape(_WHOLE.itemsize, -1).T.copy().view(_WHOLE).reshape(joints + 1, -1)
    if not inflater.eof or (differences[0, 1:] <= 0).any():
        raise ValueError("the samples are damaged")
    whole = differences.cumsum(axis=1, dtype=_WHOLE)
    return whole[0] * TICK_S, np.where(whole[1:] == _UNMEASURED, np.nan, whole[1:] * STEP_DEG).T
