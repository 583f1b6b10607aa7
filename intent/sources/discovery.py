"""Lists the EMG devices that seem to be there, as inputs that are ready to use."""

from typing import NamedTuple

from intent.sources.lsl_streams import emg_streams
from intent.sources.serial_ports import usb_ports

# USB vendor and product numbers. OpenBCI's dongles use stock chips, so a match is likely but not certain.
_DONGLES = {
    (0x0403, 0x6015): (("cyton", "OpenBCI Cyton"), ("cyton_daisy", "OpenBCI Cyton with Daisy")),
    (0x2458, 0x0001): (("ganglion", "OpenBCI Ganglion"),),
}
_MAKERS = {
    0x2341: "Arduino",
    0x2A03: "Arduino",
    0x1B4F: "SparkFun board",
    0x239A: "Adafruit board",
    0x16C0: "Teensy",
    0x2E8A: "Raspberry Pi Pico",
    0x303A: "ESP32",
    0x1A86: "Arduino-like board",
    0x10C4: "Arduino-like board",
}


class FoundDevice(NamedTuple):
    input: str
    """As typed on the command line, such as `emg:serial/COM3`."""
    name: str


def find_devices(*, network: bool = False) -> list[FoundDevice]:
    """Return what each USB serial port is likely to be, without opening it.

    With `network`, also ask the local network for LSL streams, which takes a second and a half.
    """
    found = []
    for port in usb_ports():
        for board, name in _DONGLES.get((port.vid or 0, port.pid or 0), ()):
            found.append(FoundDevice(f"emg:brainflow/{board}/{port.device}", f"{name} on {port.name}"))
        maker = _MAKERS.get(port.vid or 0) or port.product or "Serial device"
        found.append(FoundDevice(f"emg:serial/{port.device}", f"{maker} on {port.name}"))
    if network:
        from intent.sources.lsl_device import streams_on_network

        streams = [stream for stream, _ in streams_on_network()]
        names = sorted({streams[place].name for place in emg_streams(streams)})
        found += [FoundDevice(f"emg:lsl/{name}", f"{name} (LSL)") for name in names]
    return found
