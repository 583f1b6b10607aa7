"""A verdict in a therapist's words."""

from collections.abc import Sequence
from math import log

from game.scoring.body_parts import spoken
from game.scoring.features import JERK_ROOT, Feature
from game.scoring.quality import REFERENCE_NAMES, UNUSUAL_SCORE, ReferenceKind

VIRTUAL = "This describes control of the virtual hand, not the movement of a real one."
TOO_SPARSE = "Not scored: too few samples to show a movement."

FEATURE_NAMES = {
    Feature.RANGE: "range",
    Feature.RISE: "rise from the start",
    Feature.FALL: "fall from the start",
    Feature.MOVING_TIME: "moving time",
    Feature.PEAK_SPEED: "peak speed",
    Feature.ARC_LENGTH: "smoothness (SPARC)",
    Feature.JERK: "smoothness (log jerk)",
    Feature.BACKTRACKING: "path over range",
    Feature.TREMOR: "tremor",
}
_MOST_NAMED = 4
_LONGEST_LABEL = 30


def difference(joint: str, feature: Feature, amount: float, usual: float) -> str:
    name = f"{spoken(joint)}, {FEATURE_NAMES[feature]}"
    return f"Differs most in {name}: {_shown(feature, amount)} against {_shown(feature, usual)}."


def verdict(score: float, kind: ReferenceKind) -> str:
    if score < UNUSUAL_SCORE:
        return f"Unusual beside {REFERENCE_NAMES[kind]}."
    return f"Within the usual spread of {REFERENCE_NAMES[kind]}."


def poor_signal(missing: Sequence[str], noisy: Sequence[str]) -> str:
    return f"Not scored: poor signal ({faults(missing, noisy)})."


def faults(missing: Sequence[str], noisy: Sequence[str]) -> str:
    causes = {"missing, stuck or dropped out": missing, "too noisy": noisy}
    return "; ".join(f"{listed(joints)} {cause}" for cause, joints in causes.items() if joints)


def listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def _shown(feature: Feature, amount: float) -> str:
    match feature:
        case Feature.MOVING_TIME:
            return f"{amount:.1f} s"
        case Feature.PEAK_SPEED:
            return f"{amount:.0f}°/s"
        case Feature.ARC_LENGTH:
            return f"{-amount:.2f}"
        case Feature.JERK:
            return f"{-JERK_ROOT * log(amount):.1f}"
        case Feature.BACKTRACKING:
            return f"{amount:.2f}"
        case _:
            return f"{amount:.1f}°" if amount < 10 else f"{amount:.0f}°"


def label(name: str) -> str:
    """Return a user's name for something, short enough for a plot and never read as a formula there."""
    words = spoken(name)
    short = words if len(words) <= _LONGEST_LABEL else words[: _LONGEST_LABEL - 1] + "…"
    return short.replace("$", r"\$")
