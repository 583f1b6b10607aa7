"""The 24 angles of a pose, in degrees.

0 is straight or neutral. Flexion, radial deviation, pronation and abduction toward the thumb side are
positive. Left and right hands have the same values.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np

from intent.arrays import Floats

Pose = Floats
"""(24,) degrees, in the order of `JOINTS`."""

Side = Literal["left", "right"]

FINGERS = ("index", "middle", "ring", "little")


class _Range(NamedTuple):
    least_deg: float
    rest_deg: float
    greatest_deg: float


def _finger(name: str, curl_deg: float, spread_deg: float) -> dict[str, _Range]:
    return {
        f"{name}_mcp": _Range(-30, 12 + curl_deg, 95),
        f"{name}_abd": _Range(-25, spread_deg, 25),
        f"{name}_pip": _Range(-10, 18 + curl_deg, 110),
        f"{name}_dip": _Range(-15, 8 + curl_deg / 2, 85),
    }


# A relaxed hand curls a little more with each finger from the index outward.
_RANGES = {
    "thumb_cmc_flex": _Range(-25, -3, 60),
    "thumb_cmc_abd": _Range(-10, 20, 65),
    "thumb_mcp": _Range(-15, 8, 65),
    "thumb_ip": _Range(-25, 10, 85),
    **_finger("index", 0, 2),
    **_finger("middle", 3, 0),
    **_finger("ring", 6, -2),
    **_finger("little", 8, -5),
    "wrist_flex": _Range(-70, 0, 80),
    "wrist_dev": _Range(-35, 0, 22),
    "forearm_rot": _Range(-90, 0, 90),
    "elbow_flex": _Range(0, 80, 145),
}


def _read_only(values: list[float]) -> Floats:
    array = np.array(values, dtype=np.float64)
    array.flags.writeable = False
    return array


JOINTS = tuple(_RANGES)
JOINT_INDEX = {name: index for index, name in enumerate(JOINTS)}
LEAST_DEG = _read_only([span.least_deg for span in _RANGES.values()])
GREATEST_DEG = _read_only([span.greatest_deg for span in _RANGES.values()])
REST_POSE = _read_only([span.rest_deg for span in _RANGES.values()])


def other_side(side: Side) -> Side:
    return "left" if side == "right" else "right"


def within_limits(pose: Pose) -> Pose:
    """Clip a pose, or (n, 24) poses, to the anatomical limits."""
    return np.minimum(np.maximum(pose, LEAST_DEG), GREATEST_DEG)


def pose_with(angles_deg: Mapping[str, float]) -> Pose:
    """Return the rest pose with some joints set."""
    pose = REST_POSE.copy()
    for joint, angle_deg in angles_deg.items():
        pose[JOINT_INDEX[joint]] = angle_deg
    return pose
