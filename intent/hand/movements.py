"""Named movements: each is a change from the rest pose.

A combined movement is its parts joined by `+`, as in `close+pronation`.
"""

from collections.abc import Mapping

from intent.hand.joints import FINGERS, REST_POSE, Pose, pose_with, within_limits

REST = "rest"


def _bent(fingers: tuple[str, ...], mcp: float, pip: float, dip: float) -> dict[str, float]:
    angles = {"mcp": mcp, "pip": pip, "dip": dip}
    return {f"{finger}_{joint}": angle for finger in fingers for joint, angle in angles.items()}


# As far as each finger goes before its tip would sink into the palm.
_CURL_DEG = {"index": (75, 90, 46), "middle": (85, 98, 58), "ring": (85, 97, 56), "little": (84, 88, 52)}


def _curled(*fingers: str) -> dict[str, float]:
    return {joint: angle for name in fingers for joint, angle in _bent((name,), *_CURL_DEG[name]).items()}


def _thumb(cmc_flex: float, cmc_abd: float, mcp: float, ip: float) -> dict[str, float]:
    return {"thumb_cmc_flex": cmc_flex, "thumb_cmc_abd": cmc_abd, "thumb_mcp": mcp, "thumb_ip": ip}


_SPREAD = {"index_abd": 12, "middle_abd": 1, "ring_abd": -9, "little_abd": -20}

# The angles reached at full activation. The grips are fitted to the drawn hand, so that skin just meets skin.
_END_ANGLES_DEG: dict[str, dict[str, float]] = {
    REST: {},
    "open": _bent(FINGERS, -5, 0, 0) | _SPREAD | _thumb(-23, 12, -6, -12),
    "close": _curled(*FINGERS) | {"index_abd": 3} | _thumb(-3, 43, 31, 52),
    "pinch": _bent(("index",), 45, 53, 19)
    | _bent(("middle", "ring", "little"), 4, 12, 6)
    | _thumb(18, 42, 10, 16),
    "key_grip": _bent(FINGERS, 58, 78, 42) | _thumb(2, 26, 27, 20),
    "tripod": _bent(("index",), 45, 53, 22)
    | _bent(("middle",), 44, 55, 10)
    | _bent(("ring", "little"), 62, 80, 42)
    | {"index_abd": -1, "middle_abd": 1.5}
    | _thumb(34, 41, 16, 5),
    "point": _bent(("index",), 0, 0, 0) | _curled("middle", "ring", "little") | _thumb(13, 46, 35, 35),
    "thumb_up": _curled(*FINGERS) | {"index_abd": 3} | _thumb(-25, 8, -12, -22),
    "thumb_abduction": {"thumb_cmc_abd": 60},
    "thumb_adduction": {"thumb_cmc_flex": 10, "thumb_cmc_abd": -3},
    "thumb_rotation": {"thumb_cmc_flex": 46, "thumb_cmc_abd": 45},
    "thumb_flexion": {"thumb_mcp": 50, "thumb_ip": 70},
    "thumb_extension": {"thumb_cmc_flex": -24, "thumb_mcp": -12, "thumb_ip": -20},
    **{f"{finger}_flexion": _bent((finger,), 70, 85, 50) for finger in FINGERS},
    **{f"{finger}_extension": _bent((finger,), -28, -2, -2) for finger in FINGERS},
    "combo": _curled("middle", "ring", "little"),
    "wrist_flexion": {"wrist_flex": 65},
    "wrist_extension": {"wrist_flex": -60},
    "radial_deviation": {"wrist_dev": 20},
    "ulnar_deviation": {"wrist_dev": -32},
    "pronation": {"forearm_rot": 80},
    "supination": {"forearm_rot": -80},
    "elbow_flexion": {"elbow_flex": 135},
    "elbow_extension": {"elbow_flex": 20},
}

MOVEMENTS = tuple(_END_ANGLES_DEG)
CHANGE_DEG = {name: pose_with(angles) - REST_POSE for name, angles in _END_ANGLES_DEG.items()}

PAIRS = (
    ("close", "open"),
    ("wrist_flexion", "wrist_extension"),
    ("pronation", "supination"),
    ("radial_deviation", "ulnar_deviation"),
    ("elbow_flexion", "elbow_extension"),
    ("thumb_abduction", "thumb_adduction"),
    *((f"{digit}_flexion", f"{digit}_extension") for digit in ("thumb", *FINGERS)),
)
OPPOSITE = dict(PAIRS) | {second: first for first, second in PAIRS}


def parts_of(movement: str) -> list[str]:
    """Return the single movements in a possibly combined one."""
    return movement.split("+")


def pose_of(amounts: Mapping[str, float]) -> Pose:
    """Return the pose with each single movement made by its amount, 0 to 1. Other names move nothing."""
    pose = REST_POSE
    for movement, amount in amounts.items():
        if amount and movement in CHANGE_DEG:
            pose = pose + amount * CHANGE_DEG[movement]
    return within_limits(pose)
