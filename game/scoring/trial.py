"""One performance of one task, as joint angles over time."""

from dataclasses import dataclass

from intent.arrays import Floats


@dataclass(frozen=True, slots=True)
class Measurement:
    """How a movement was measured, as in `intent.messages.Status`. Files do not say, and leave it empty."""

    kind: str = ""
    rate_hz: float = 0.0
    filter: str = ""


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
