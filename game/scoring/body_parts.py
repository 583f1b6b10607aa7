"""What a joint's name says about where it is. Files name joints as their makers please."""

import re
from functools import lru_cache
from itertools import compress

from intent.arrays import Floats
from intent.hand.joints import FINGERS

_WORDS_OF_PARTS = {
    "trunk": "trunk|thora|torso|spine|lumbar|pelvi|chest",
    "shoulder": r"shoulder|scapul|clavic|humer|elv angle|(?<![a-z])arm (flex|add|abd|rot)",
    "neck": "neck|head",
    "elbow": "elbow",
    "forearm": "forearm|pro sup|pronat|supinat",
    "wrist": "wrist",
    "thumb": "thumb",
    **{f"{finger} finger": finger for finger in FINGERS},
}


def spoken(name: str) -> str:
    return name.replace("_", " ")


@lru_cache(maxsize=1024)
def body_part(joint: str) -> str:
    """Return a patient's word for the part that a joint moves, or else the joint's own name."""
    words = spoken(joint)
    return next((part for part, pattern in _WORDS_OF_PARTS.items() if re.search(pattern, words, re.I)), words)


def part_to_mention(place: int, joints: tuple[str, ...], ranges: Floats) -> str:
    """Return the body part of the joint at `place`, or "fingers" if it is one of several moving alike."""
    alike = (ranges > ranges[place] / 2) & (ranges < ranges[place] * 2)
    fingers = {body_part(joint) for joint in compress(joints, alike)} & {f"{name} finger" for name in FINGERS}
    part = body_part(joints[place])
    return "fingers" if part in fingers and len(fingers) > 1 else part
