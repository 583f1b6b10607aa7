"""Opens whatever follows `emg:`. Each reader's library is loaded only when it is needed."""

import re
from pathlib import Path

from intent.errors import UserError
from intent.sources.emg_limits import check_rate
from intent.sources.live_emg import Device, LiveEmg
from intent.sources.source import EmgSource


def open_emg(where: str, rate_hz: float | None = None, channels: tuple[str, ...] = ()) -> EmgSource:
    """Open a recording or a device. `channels` holds names, numbers counted from 1, or ranges like `1-4`."""
    if not where:
        raise UserError("Name a file or a device after emg:, such as emg:arm.csv or emg:serial/COM3.")
    if rate_hz is not None:
        check_rate(f"{where}, by --rate,", rate_hz)
    path = Path(where).expanduser()
    if not path.is_file() and (device := _device(where)):
        return LiveEmg(device, rate_hz, channels)
    if xdf := re.fullmatch(r"(?is)(.*\.xdfz?)(?:/(.*))?", str(path) if path.is_file() else where):
        from intent.sources.xdf_files import open_xdf

        return open_xdf(Path(xdf[1]).expanduser(), xdf[2] or "", rate_hz, channels)
    if path.suffix.lower() in (".edf", ".bdf"):
        from intent.sources.edf_files import open_edf

        return open_edf(path, rate_hz, channels)
    if path.suffix.lower() == ".mat":
        from intent.sources.matlab_files import open_matlab

        return open_matlab(path, rate_hz, channels)
    from intent.sources.emg_tables import open_emg_table

    return open_emg_table(path, rate_hz, channels)


def _device(where: str) -> Device | None:
    kind, _, place = where.partition("/")
    match kind.lower():
        case "brainflow":
            from intent.sources.brainflow_device import BrainFlowDevice

            return BrainFlowDevice(place)
        case "lsl":
            from intent.sources.lsl_device import LslDevice

            return LslDevice(place)
        case "osc":
            from intent.sources.osc_device import OscDevice

            return OscDevice(place)
        case "serial":
            from intent.sources.serial_device import SerialDevice

            return SerialDevice(place)
    return None
