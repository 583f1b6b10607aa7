"""Opens whatever follows `emg:`. Each reader's library is loaded only when it is needed."""

import importlib
import re
from pathlib import Path

from intent.errors import UserError
from intent.sources.emg_limits import check_rate
from intent.sources.live_emg import Device, LiveEmg
from intent.sources.source import EmgSource

_DEVICES = {
    "brainflow": "BrainFlowDevice",
    "lsl": "LslDevice",
    "osc": "OscDevice",
    "serial": "SerialDevice",
}
"""Each is a class in the module `NAME_device`, given what follows `NAME/`."""


def is_device(where: str) -> bool:
    """Say whether this names a live device, without opening it. A file of the same name wins."""
    return where.partition("/")[0].lower() in _DEVICES and not Path(where).is_file()


def open_emg(where: str, rate_hz: float | None = None, channels: tuple[str, ...] = ()) -> EmgSource:
    """Open a recording or a device. `channels` holds names, numbers counted from 1, or ranges like `1-4`."""
    if not where:
        raise UserError("Name a file or a device after emg:, such as emg:arm.csv or emg:serial/COM3.")
    if rate_hz is not None:
        check_rate(f"{where}, by --rate,", rate_hz)
    path = Path(where).expanduser()
    if is_device(where):
        return LiveEmg(_device(where), rate_hz, channels)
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


def _device(where: str) -> Device:
    name, _, place = where.partition("/")
    module = importlib.import_module(f"intent.sources.{name.lower()}_device")
    device: Device = getattr(module, _DEVICES[name.lower()])(place)
    return device
