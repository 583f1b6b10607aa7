"""One measurement of range of motion, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from intent.camera.methods import ERROR_DEG
from intent.hand.joints import FINGERS, Side


@dataclass(frozen=True, slots=True)
class RangeOfMotion:
    hand: Side | None
    """The hand that was measured. Photos may be of either."""
    method: str
    least_deg: Mapping[str, float]
    """By joint. One that was not seen at both ends of its range is left out."""
    greatest_deg: Mapping[str, float]

    @property
    def total_active_motion_deg(self) -> dict[str, float]:
        """For each finger with all three joints seen: its flexion, less what it lacks of straight.

        As in hand therapy's usual measure, bending backward past straight adds nothing.
        """
        joints = {finger: [f"{finger}_{joint}" for joint in ("mcp", "pip", "dip")] for finger in FINGERS}
        return {
            finger: sum(max(self.greatest_deg[name], 0) - max(self.least_deg[name], 0) for name in names)
            for finger, names in joints.items()
            if all(name in self.least_deg for name in names)
        }

    def error_deg(self, joint: str) -> float:
        """Return the method's measured mean error for one angle of this joint."""
        part = joint.split("_")[0]
        return ERROR_DEG[self.method]["fingers" if part in FINGERS else part]

    @property
    def error_note(self) -> str:
        errors = ", ".join(f"{part} {error_deg:.0f}°" for part, error_deg in ERROR_DEG[self.method].items())
        return f"Mean error of one angle by the {self.method} method: {errors}."

    def as_json(self) -> dict[str, Any]:
        return {
            "hand": self.hand,
            "method": self.method,
            "joints": {
                joint: {
                    "least_deg": least_deg,
                    "greatest_deg": self.greatest_deg[joint],
                    "error_deg": self.error_deg(joint),
                }
                for joint, least_deg in self.least_deg.items()
            },
            "total_active_motion_deg": self.total_active_motion_deg,
        }
