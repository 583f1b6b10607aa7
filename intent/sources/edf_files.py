"""EMG in EDF, EDF+ and BDF files, with their annotations as labels."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import edfio
import numpy as np

from intent.arrays import Floats
from intent.errors import UserError
from intent.sources.channels import chosen_channels, muscles_by_name
from intent.sources.cue_files import labels_between
from intent.sources.emg_limits import LEAST_RATE_HZ, agreed_rate
from intent.sources.recording import Batches, EmgRecording, damaged, parsing
from intent.sources.source import Samples
from intent.tables.input_files import check_fits_in_memory, check_is_file

_KIND = "an EDF or BDF file"
_BATCH_ROWS = 16_384
_OTHER_UNITS = frozenset(
    {"g", "mg", "m/s2", "m/s^2", "deg", "deg/s", "dps", "rad/s", "degc", "n", "%", "bpm"}
)

Signal = edfio.EdfSignal | edfio.BdfSignal


def open_edf(path: Path, rate_hz: float | None, wanted: Sequence[str]) -> EmgRecording:
    """Open a recording. Slower channels are interpolated to the rate of the fastest."""
    with parsing(path, _KIND):
        edf = _read(path)
        if not edf.is_continuous:
            raise UserError(f"{path.name} has pauses in it (EDF+D). Export it as one continuous recording.")
        every: Sequence[Signal] = edf.signals
        names = [signal.label for signal in every]
        muscles = [
            at for at in muscles_by_name(names) if every[at].physical_dimension.lower() not in _OTHER_UNITS
        ]
        fast = [at for at in muscles if every[at].sampling_frequency >= LEAST_RATE_HZ]
        signals = [every[at] for at in chosen_channels(path.name, names, fast or muscles, wanted)]
        own_hz = max(signal.sampling_frequency for signal in signals)
        rate_hz = agreed_rate(path.name, own_hz, rate_hz)
        events = [(note.onset, note.duration, note.text) for note in edf.annotations]
        batches = _batches(path, signals, own_hz, edf.duration)
    return EmgRecording(
        path.name,
        rate_hz,
        [signal.label for signal in signals],
        batches,
        lambda: labels_between(events, 0.0, path.name),
    )


def _read(path: Path) -> edfio.Edf | edfio.Bdf:
    check_is_file(path)
    # edfio only warns of a file that is cut short. A count of -1 is what a recorder writes while running.
    with warnings.catch_warnings(record=True, action="always") as complaints:
        if path.suffix.lower() == ".bdf":
            check_fits_in_memory(path)
            edf: edfio.Edf | edfio.Bdf = edfio.read_bdf(path, header_encoding="latin-1")
        else:
            edf = edfio.read_edf(path, header_encoding="latin-1")
    if any("indicates -1 " not in str(complaint.message) for complaint in complaints):
        raise damaged(path, _KIND)
    return edf


def _batches(path: Path, signals: Sequence[Signal], rate_hz: float, duration_s: float) -> Batches:
    rows = round(duration_s * rate_hz)
    for start in range(0, rows, _BATCH_ROWS):
        end = min(start + _BATCH_ROWS, rows)
        with parsing(path, _KIND):
            values = np.column_stack([_values(signal, start, end, rate_hz, duration_s) for signal in signals])
        yield Samples(np.arange(start, end) / rate_hz, values), end / rows


def _values(signal: Signal, start: int, end: int, rate_hz: float, duration_s: float) -> Floats:
    own_hz = signal.sampling_frequency
    places = np.arange(start, end) * (own_hz / rate_hz)
    first = int(places[0])
    values = signal.get_data_slice(first / own_hz, min((int(places[-1]) + 2) / own_hz, duration_s))
    return np.interp(places - first, np.arange(len(values)), values)
