"""The ways in which recordings and people spell the named movements."""

import re
from functools import lru_cache

from intent.hand.joints import FINGERS
from intent.hand.movements import MOVEMENTS, REST

_OTHER_SPELLINGS = {
    REST: "no motion, no movement, relax, relaxed, resting, neutral, idle, none, nm, hand rest",
    "open": "hand open, open hand, opening, hand opening, spread, fingers spread, finger spread, ho",
    "close": "hand close, close hand, closed, hand closed, closing, fist, power grip, power grasp, grasp, hc",
    "pinch": "fine grip, pinch grip, tip pinch, precision grip",
    "key_grip": "side grip, key, lateral grip, lateral pinch, key pinch",
    "tripod": "chuck grip, chuck, tripod grip, three finger pinch",
    "point": "pointer, pointing, index point",
    "thumb_up": "thumbs up, agree",
    "thumb_rotation": "thumb opposition",
    "thumb_flexion": "thumb",
    "wrist_flexion": "flexion, flex hand, wrist flex, wave in, wf",
    "wrist_extension": "extension, extend hand, wrist extend, wave out, we",
    "radial_deviation": "wrist abduction, radial, wrist radial deviation",
    "ulnar_deviation": "wrist adduction, ulnar, wrist ulnar deviation",
    "pronation": "wrist pronation, forearm pronation, pronate, palm down",
    "supination": "wrist supination, forearm supination, supinate, palm up",
    "elbow_flexion": "flex elbow, bend elbow",
    "elbow_extension": "extend elbow, straighten elbow",
    **{f"{finger}_flexion": f"{finger}, {finger} finger, {finger} finger flexion" for finger in FINGERS},
    **{f"{finger}_extension": f"{finger} finger extension" for finger in FINGERS},
}


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold()).replace("pinky", "little")


_BY_LETTERS = {_letters(movement): movement for movement in MOVEMENTS} | {
    _letters(spelling): movement
    for movement, spellings in _OTHER_SPELLINGS.items()
    for spelling in spellings.split(",")
}


@lru_cache(maxsize=1024)
def movement_named(label: str) -> str | None:
    """Return the movement that a label means (`Hand Close + Pronate` is `close+pronation`), or None."""
    parts = [_BY_LETTERS.get(_letters(part), "") for part in label.split("+")]
    return "+".join(sorted(set(parts), key=MOVEMENTS.index)) if all(parts) else None
