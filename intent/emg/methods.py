"""The ways of decoding EMG, by name."""

from typing import Protocol

from intent.arrays import Bools
from intent.decoding import Reading
from intent.emg.direct import DirectReader, direct_labels, learn_direct
from intent.emg.lesson import Lesson
from intent.emg.pattern import PatternReader
from intent.emg.pattern_learning import learn_pattern
from intent.emg.proportional import ProportionalReader, learn_proportional
from intent.emg.ring import learn_ring
from intent.emg.stored import Arrays
from intent.emg.strength import learn_strength
from intent.emg.windows import Windows
from intent.errors import UserError

PATTERN, SYNERGY, DIRECT, PROPORTIONAL = METHODS = ("pattern", "synergy", "direct", "proportional")


class Reader(Protocol):
    def read(self, windows: Windows) -> list[Reading]:
        """Return one reading for each sound, prepared window."""


def method_named(name: str | None) -> str | None:
    """Check what the user typed. None leaves the choice to the calibration."""
    method = (name or "default").strip().casefold()
    if method not in ("default", *METHODS):
        raise UserError(
            f"EMG has no method called '{name}'. Use {PATTERN}, {SYNERGY} or {DIRECT}, or leave --method out."
        )
    return None if method == "default" else method


def method_for(lesson: Lesson, asked: str | None) -> str:
    usual = PROPORTIONAL if lesson.targets else PATTERN
    if asked and (asked == PROPORTIONAL) != (usual == PROPORTIONAL):
        needs = "a number column for each movement" if asked == PROPORTIONAL else "one label at a time"
        raise UserError(f"The {asked} method needs cues with {needs}. Give those, or leave --method out.")
    return asked or usual


def labels_for(method: str, lesson: Lesson) -> tuple[str, ...]:
    if method == DIRECT:
        return direct_labels(lesson)
    return lesson.names[1:] if method == PROPORTIONAL else lesson.names


def learn(method: str, lesson: Lesson, taught: Bools) -> Arrays:
    """Fit on the `taught` windows alone."""
    if lesson.targets:
        own = learn_proportional(lesson, taught, lesson.targets)
    elif method == SYNERGY:
        from intent.emg.synergy_method import learn_synergy

        own = learn_synergy(lesson, taught)
    else:
        own = learn_direct(lesson, taught) if method == DIRECT else learn_pattern(lesson, taught)
    return {
        **lesson.form.arrays(),
        **learn_strength(lesson, taught).arrays(),
        **learn_ring(lesson, taught),
        **own,
    }


def reader_for(method: str, labels: tuple[str, ...], arrays: Arrays, rate_hz: float) -> Reader:
    if method == SYNERGY:
        # SciPy's filters take most of a second to import.
        from intent.emg.synergy_method import SynergyReader

        return SynergyReader(labels, arrays, rate_hz)
    readers: dict[str, type[PatternReader | DirectReader | ProportionalReader]] = {
        PATTERN: PatternReader,
        DIRECT: DirectReader,
        PROPORTIONAL: ProportionalReader,
    }
    return readers[method](labels, arrays, rate_hz)
