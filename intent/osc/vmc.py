"""The Virtual Motion Capture protocol, which avatar programs read: one arm's bones, as VRM has them.

A VRM avatar's bones are unrotated in its T-pose, in Unity's left-handed axes. There the right arm points
along +x with its palm down and its thumb toward +z.
"""

import numpy as np

from intent.arrays import Floats
from intent.hand.joints import FINGERS, REST_POSE, Side, within_limits
from intent.hand.kinematics import bone_transforms
from intent.hand.skeleton import BONE_INDEX
from intent.messages import Event, Intent, Signal
from intent.osc.packets import BUNDLE_START, MOST_SENT_BYTES, Template, element
from intent.osc.protocol import finite

_PHALANGES = ("proximal", "intermediate", "distal")
# Unity's Humanoid name for each bone, then ours for it and for its Humanoid parent. The lower arm takes half
# of the forearm's twist and the hand the rest, because most avatars have no twist bones.
_BONES = (
    ("LowerArm", "forearm_middle", "upper_arm"),
    ("Hand", "hand", "forearm_middle"),
    ("ThumbProximal", "thumb_metacarpal", "hand"),
    ("ThumbIntermediate", "thumb_proximal", "thumb_metacarpal"),
    ("ThumbDistal", "thumb_distal", "thumb_proximal"),
    *(
        (f"{finger.title()}{part.title()}", f"{finger}_{part}", f"{finger}_{parent}" if parent else "hand")
        for finger in FINGERS
        for parent, part in zip(("", *_PHALANGES), _PHALANGES, strict=False)
    ),
)
_CHILDREN = [BONE_INDEX[bone] for _, bone, _ in _BONES]
_PARENTS = [BONE_INDEX[parent] for _, _, parent in _BONES]
_UPPER_ARM_FROM_SHOULDER_M = 0.09


class VmcProtocol:
    """VMC has no game events, and no way to hide a limb."""

    def __init__(self, side: Side) -> None:
        outward = 1.0 if side == "right" else -1.0
        self._to_t_pose = np.array([[0.0, 0.0, -outward], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]])
        self._rows = self._at_rest(outward)
        names = [side.title() + name for name in ("UpperArm", *(name for name, _, _ in _BONES))]
        bones = [("/VMC/Ext/Bone/Pos", (name,), 7) for name in names]
        self._clock = Template([("/VMC/Ext/T", (), 1)])
        self._available = BUNDLE_START + element("/VMC/Ext/OK", 1)
        self._first_s: float | None = None
        self._time_s = np.zeros(1)
        self._bones = Template(bones, MOST_SENT_BYTES - len(self._status()))

    def frame(self, intent: Intent, visible: bool) -> list[bytes]:
        if self._first_s is None:
            self._first_s = intent.time_s
        self._time_s[0] = intent.time_s - self._first_s
        world = bone_transforms(within_limits(finite(intent.pose)))[:, :3, :3]
        local = world[_PARENTS].swapaxes(1, 2) @ world[_CHILDREN]
        self._rows[1:, 3:] = _quaternions(self._to_t_pose @ local @ self._to_t_pose.T)
        first, *others = self._bones.in_parts(self._rows.ravel())
        return [self._status() + first, *(BUNDLE_START + part for part in others)]

    def heartbeat(self, signal: Signal, visible: bool) -> list[bytes]:
        return [self._status()]

    def event(self, event: Event, visible: bool) -> list[bytes]:
        return []

    def _status(self) -> bytes:
        return self._available + self._clock.filled(finite(self._time_s))

    def _at_rest(self, outward: float) -> Floats:
        """Return (bones, 7) offsets and rotations. Receivers apply offsets, so zeros would crush the arm."""
        starts = bone_transforms(np.zeros_like(REST_POSE))
        upper_arm = starts[0, :3, :3]
        # A Humanoid's lower arm starts at the elbow, not half way along.
        starts[BONE_INDEX["forearm_middle"]] = starts[BONE_INDEX["forearm"]]
        rows = np.zeros((1 + len(_BONES), 7))
        rows[1:, :3] = (starts[_CHILDREN, :3, 3] - starts[_PARENTS, :3, 3]) @ upper_arm @ self._to_t_pose.T
        rows[0, 0] = outward * _UPPER_ARM_FROM_SHOULDER_M
        rows[0, 3:] = _quaternions((np.diag([outward, 1.0, -1.0]) @ upper_arm @ self._to_t_pose.T)[None])
        return rows


def _quaternions(turns: Floats) -> Floats:
    """Return (n, 4) x, y, z, w for (n, 3, 3) rotations of less than half a turn, as every joint's are."""
    w = np.sqrt(1 + turns[:, 0, 0] + turns[:, 1, 1] + turns[:, 2, 2])[:, None] / 2
    skew = turns[:, (2, 0, 1), (1, 2, 0)] - turns[:, (1, 2, 0), (2, 0, 1)]
    return np.concatenate((skew / (4 * w), w), axis=1)
