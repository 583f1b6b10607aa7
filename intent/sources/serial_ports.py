"""The computer's USB serial ports."""

import re
import sys
from pathlib import Path

from serial.tools.list_ports import comports
from serial.tools.list_ports_common import ListPortInfo

from intent.errors import UserError


def usb_ports() -> list[ListPortInfo]:
    """Return the ports that have something plugged in. None is opened."""
    return sorted((port for port in comports() if port.vid is not None), key=lambda port: port.device)


def port_named(name: str) -> str:
    """Return the port that `COM3`, `ttyUSB0` or `/dev/ttyUSB0` means or, given nothing, the only one."""
    if not name:
        ports = [port.device for port in usb_ports()]
        if len(ports) != 1:
            listed = f"Add one of {', '.join(ports)} after a slash" if ports else "Plug the board in"
            raise UserError(f"There are {len(ports) or 'no'} USB serial ports. {listed}.")
        return ports[0]
    if sys.platform == "win32" or name.startswith("/") or re.fullmatch(r"(?i)com\d+", name):
        return name
    return f"/{name}" if Path("/", name).exists() or name.startswith("dev/") else f"/dev/{name}"
