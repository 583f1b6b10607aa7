"""The channel counts and rates that every EMG source must keep to."""

from intent.errors import UserError

MOST_CHANNELS = 64
LEAST_RATE_HZ = 50.0
GREATEST_RATE_HZ = 4000.0

# A nominal 4 kHz is often 4096 Hz, and a nominal 50 Hz runs a little slow.
_RATE_SLACK = 1.05


def is_usable_rate(rate_hz: float) -> bool:
    return LEAST_RATE_HZ / _RATE_SLACK <= rate_hz <= GREATEST_RATE_HZ * _RATE_SLACK


def check_rate(name: str, rate_hz: float) -> None:
    if not is_usable_rate(rate_hz):
        raise UserError(
            f"The rate of {name} is {rate_hz:g} Hz, but EMG must be sampled at {LEAST_RATE_HZ:g} to "
            f"{GREATEST_RATE_HZ:g} Hz. Check the rate and the unit of time, or record at another rate."
        )


def check_channel_count(name: str, count: int) -> None:
    if count == 0:
        raise UserError(f"{name} has no EMG channels. Choose another, or name them with --channels.")
    if count > MOST_CHANNELS:
        raise UserError(
            f"{name} has {count} EMG channels, and at most {MOST_CHANNELS} can be used. "
            f"Choose some with --channels, as in --channels 1-{MOST_CHANNELS}."
        )


def agreed_rate(name: str, own_hz: float | None, given_hz: float | None) -> float:
    """Return a source's own rate, or else the one the user gave. They must not disagree."""
    if own_hz is not None and given_hz is not None and not abs(own_hz - given_hz) <= 0.1 * own_hz:
        raise UserError(f"{name} was sampled at {own_hz:g} Hz, not {given_hz:g} Hz. Leave out --rate.")
    rate_hz = own_hz if given_hz is None else given_hz
    if rate_hz is None:
        raise UserError(f"{name} does not say how fast it was sampled. Give --rate HZ (200 for a Myo).")
    check_rate(name, rate_hz)
    return rate_hz
