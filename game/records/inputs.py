"""What the names of a programme's inputs say, without opening any."""

import re
from collections.abc import Iterable

_SERIAL_PORT = r"(com\d{1,3}|(/?dev/)?(tty(usb|acm)\d{1,3}|rfcomm\d{1,3}|(cu|tty)\.[\w-]{1,60}))"
_BLUETOOTH_ADDRESS = r"(([0-9a-f]{2}[:-]){5}[0-9a-f]{2}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})"
_CABLED_OR_BLUETOOTH_BOARD = r"(synthetic|cyton|cyton_daisy|ganglion|ganglion_native|freeeeg32|freeeeg128)"
_LOCAL = re.compile(
    rf"keys|sim|emg:sim|(tags|camera):(sim|\d{{1,2}})|emg:serial(/{_SERIAL_PORT}?(@\d{{3,7}})?)?"
    rf"|emg:brainflow/{_CABLED_OR_BLUETOOTH_BOARD}(/{_SERIAL_PORT}|/{_BLUETOOTH_ADDRESS})?",
    re.IGNORECASE | re.ASCII,
)
_PRIVATE_ADDRESS = r"(10\.\d{1,3}|192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d{1,3}){2}"
_ON_THE_HOME_NETWORK = re.compile(
    rf"emg:lsl(/[\w -]{{1,60}})?|(osc:|emg:osc/)\d{{1,5}}(@{_PRIVATE_ADDRESS})?"
    rf"|emg:brainflow/(cyton|cyton_daisy|ganglion)_wifi(/{_PRIVATE_ADDRESS})?",
    re.IGNORECASE | re.ASCII,
)


def is_local(text: str) -> bool:
    """Say whether the input reads no file and uses no network. A file from outside may name only such."""
    return bool(_LOCAL.fullmatch(text))


def may_be_allowed(text: str) -> bool:
    """Say whether a patient may be asked to allow it: it reads no file, and stays on the home's network."""
    return is_local(text) or bool(_ON_THE_HOME_NETWORK.fullmatch(text))


def simulated_kinds(inputs: Iterable[str]) -> set[str]:
    """Return the kinds of input, such as `emg`, that come from the simulated arm."""
    spelt = ("emg:sim" if text.casefold() == "sim" else text for text in inputs)
    return {text.removesuffix(":sim").casefold() for text in spelt if text.partition(":")[2] == "sim"}
