"""Opens whatever follows `emg:`."""

from pathlib import Path

from intent.sources.source import EmgSource


def open_emg(where: str, rate_hz: float | None = None, channels: tuple[str, ...] = ()) -> EmgSource:
    """Open a recording or a device. `channels` holds names, numbers counted from 1, or ranges like `1-4`."""
    from intent.sources.emg_tables import open_emg_table

    return open_emg_table(Path(where).expanduser(), rate_hz, channels)
