"""What every recording, device and camera looks like to the engine."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from intent.arrays import Floats, Image
from intent.calibration.cues import Cues

Item_co = TypeVar("Item_co", covariant=True)


@dataclass(frozen=True, slots=True)
class Samples:
    """A run of EMG samples. Times rise; a jump in them is a gap."""

    time_s: Floats
    values: Floats
    """(samples, channels), in the source's own unit."""
    advice: str = ""
    """Set when a device knows that these samples are in doubt; the signal is then `degraded`."""


@dataclass(frozen=True, slots=True)
class Frame:
    time_s: float
    image: Image
    """(height, width, 3) BGR, upright."""
    file: str | None = None
    """The photo's name, where each picture is to be judged alone."""


class Source(Protocol[Item_co]):
    """A stream of timed items.

    A recording keeps its own clock, from `start_s`. A live source stamps its items on `time.perf_counter`'s
    clock, outlives faults by itself, and returns nothing while it is down.
    """

    @property
    def name(self) -> str:
        """What messages call it, such as the file's name."""

    @property
    def live(self) -> bool: ...

    @property
    def start_s(self) -> float: ...

    @property
    def finished(self) -> bool:
        """A recording has given its last item."""

    @property
    def progress(self) -> float:
        """The share of a recording that has been read, 0 to 1."""

    def read(self, until_s: float) -> Sequence[Item_co]:
        """Return unread items up to `until_s`, without waiting.

        Given infinity, a recording returns one batch of bounded size, so call until `finished`.
        """

    def close(self) -> None: ...


class EmgSource(Source[Samples], Protocol):
    @property
    def rate_hz(self) -> float: ...

    @property
    def channels(self) -> tuple[str, ...]: ...

    def cues(self) -> Cues | None:
        """Return a recording's own labels, whole, without moving `read` on."""
