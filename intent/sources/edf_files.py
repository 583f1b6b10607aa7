"""EMG in EDF, EDF+ and BDF files, with their annotations as labels."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import edfio
import numpy as np

from intent.arrays import Floats
from intent.sources.channels import chosen_channels, muscles_by_name
from intent.sources.cue_files import labels_between
from intent.sources.emg_limits import LEAST_RATE_HZ, agreed_rate
from intent.sources.recording import BATCH_ROWS, Batches, EmgRecording, damaged, parsing
from intent.sources.source import Samples
from intent.tables.cells import told_apart
from intent.tables.input_files import check_fits_in_memory, check_is_file

_KIND = "an EDF or BDF file"
_ROUNDING_S = 1e-4
_OTHER_UNITS = frozenset(
    {"g", "mg", "m/s2", "m/s^2", "deg", "deg/s", "dps", "rad/s", "degc", "n", "%", "bpm"}
)

Signal = edfio.EdfSignal | edfio.BdfSignal


def open_edf(path: Path, rate_hz: float | None, wanted: Sequence[str]) -> EmgRecording:
    """Open a recording. Slower channels are interpolated to the rate of the fastest."""
    with parsing(path, _KIND):
        edf = _read(path)
        every: Sequence[Signal] = edf.signals
        names = told_apart(signal.label or "channel" for signal in every)
        muscles = [
            at for at in muscles_by_name(names) if every[at].physical_dimension.lower() not in _OTHER_UNITS
        ]
        fast = [at for at in muscles if every[at].sampling_frequency >= LEAST_RATE_HZ]
        places = chosen_channels(path.name, names, fast or muscles, wanted)
        signals = [every[at] for at in places]
        own_hz = max(signal.sampling_frequency for signal in signals)
        rate_hz = agreed_rate(path.name, own_hz, rate_hz)
        events = [(note.onset, note.duration, note.text) for note in edf.annotations]
        batches = _batches(path, signals, own_hz, edf.duration, _pauses_s(edf))
    return EmgRecording(
        path.name,
        rate_hz,
        [names[at] for at in places],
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


def _pauses_s(edf: edfio.Edf | edfio.Bdf) -> Floats:
    """Return how long the recorder had been paused in all when each data record began.

    In EDF+D each record opens its annotations with its own start, which edfio does not hand out.
    """
    if not edf.reserved.endswith("+D"):
        return np.zeros(1)
    records = edf._timekeeping_signal.digital.reshape(edf.num_data_records, -1)
    starts_s = np.array([float(record.tobytes().partition(b"\x14")[0]) for record in records])
    pauses_s = np.diff(starts_s, prepend=starts_s[0] - edf.data_record_duration) - edf.data_record_duration
    if not (pauses_s > -_ROUNDING_S).all():
        raise ValueError("Its data records overlap.")
    return np.cumsum(np.where(pauses_s > _ROUNDING_S, pauses_s, 0.0))


def _batches(
    path: Path, signals: Sequence[Signal], rate_hz: float, duration_s: float, pauses_s: Floats
) -> Batches:
    rows = round(duration_s * rate_hz)
    for start in range(0, rows, BATCH_ROWS):
        end = min(start + BATCH_ROWS, rows)
        with parsing(path, _KIND):
            values = np.column_stack([_values(signal, start, end, rate_hz, duration_s) for signal in signals])
        numbers = np.arange(start, end)
        yield Samples(numbers / rate_hz + pauses_s[numbers * len(pauses_s) // rows], values), end / rows


def _values(signal: Signal, start: int, end: int, rate_hz: float, duration_s: float) -> Floats:
    own_hz = signal.sampling_frequency
    places = np.arange(start, end) * (own_hz / rate_hz)
    first = int(places[0])
    values = signal.get_data_slice(first / own_hz, min((int(places[-1]) + 2) / own_hz, duration_s))
    return np.interp(places - first, np.arange(len(values)), values)
