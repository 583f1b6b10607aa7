"""One performance of one task, as joint angles over time."""

from dataclasses import dataclass

from intent.arrays import Floats

_WIDEST_RATE_RATIO = 1.6
"""A camera's rate drifts with the light; half the rate is another instrument."""


@dataclass(frozen=True, slots=True)
class Measurement:
    """How a movement was measured, as in `intent.messages.Status`. Files do not say, and leave it empty."""

    kind: str = ""
    rate_hz: float = 0.0
    filter: str = ""

    @property
    def virtual(self) -> bool:
        """Whether the angles are the virtual hand's, as from EMG or tags, and not a real limb's."""
        return self.kind not in ("", "camera")

    def is_like(self, other: "Measurement") -> bool:
        """Say whether two movements may be compared: another sensor or filter would look like impairment."""
        slower_hz, faster_hz = sorted([self.rate_hz, other.rate_hz])
        alike_in_rate = not slower_hz or faster_hz <= _WIDEST_RATE_RATIO * slower_hz
        return (self.kind, self.filter) == (other.kind, other.filter) and alike_in_rate


@dataclass(frozen=True, slots=True, eq=False)
class Trial:
    person: str
    task: str
    trial: str
    time_s: Floats
    """(samples,) rising, from any start and at any spacing."""
    joints: tuple[str, ...]
    angles_deg: Floats
    """(samples, joints). NaN where a joint was not measured or the signal was lost."""
    measured: Measurement = Measurement()
