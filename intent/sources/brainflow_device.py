"""EMG from a board that BrainFlow drives, or from its playback of a board's file."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from brainflow.board_shim import BoardIds, BoardShim, BrainFlowInputParams
from brainflow.exit_codes import BrainFlowError

from intent.arrays import Floats
from intent.errors import UserError
from intent.sources.brainflow_boards import Board, emg_boards
from intent.sources.channels import counts_up, numbered_channels
from intent.sources.live_emg import Columns
from intent.sources.serial_ports import port_named
from intent.tables.cells import letters
from intent.tables.input_files import check_is_file

_BUFFER_SAMPLES = 16_384
_MAC_ADDRESS = re.compile(r"([0-9a-f]{2}[:-]){5}[0-9a-f]{2}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)
_IP_ADDRESS = re.compile(r"(\d{1,3}(?:\.\d{1,3}){3})(?::(\d{1,5}))?")
_WIFI_SHIELD_PORT = 6677
"""The shield sends to a port on this computer, and any free one will do."""
_ON_A_SERIAL_PORT = ("cyton", "cyton_daisy", "ganglion", "freeeeg32", "freeeeg128", "ironbci_32")


class BrainFlowDevice:
    """`where` is `BOARD[/PLACE]`: a serial port, a Bluetooth or IP address, or a file to play in a loop."""

    silence_advice = "Check that the board is switched on and in range."

    def __init__(self, where: str) -> None:
        wanted, _, place = where.partition("/")
        board_name, self._board = _board_named(wanted)
        self.name = f"the {board_name} board"
        self.declared_hz: float | None = self._board.rate_hz
        self._settings = _settings(board_name, self._board, place)
        self._shim: Any = None
        if self._settings.file:
            self.name = Path(place).name
            self.silence_advice = f"Check that BrainFlow saved it from a {board_name} board."

    def connect(self) -> None:
        playing = bool(self._settings.file)
        self._shim = BoardShim(
            BoardIds.PLAYBACK_FILE_BOARD if playing else self._board.number, self._settings
        )
        try:
            self._shim.prepare_session()
            if playing:
                self._shim.config_board("loopback_true")
            self._shim.start_stream(_BUFFER_SAMPLES)
        except BrainFlowError as error:
            reason = str(error).partition(":")[0].removesuffix("_ERROR").replace("_", " ").lower()
            raise UserError(
                f"BrainFlow cannot connect to {self.name} ({reason}). "
                "Switch it on, check its port or address, and close other programs that use it."
            ) from None

    def poll(self, now_s: float) -> Floats | None:
        try:
            if self._shim is None or not (count := self._shim.get_board_data_count()):
                return None
            rows: Floats = self._shim.get_board_data(count).T
        except BrainFlowError as error:
            raise ConnectionError(self.name) from error
        return rows

    def columns(self, opening: Floats) -> Columns:
        board = self._board
        numbered = dict(zip(board.muscle_rows, numbered_channels(len(board.muscle_rows)), strict=True))
        names = [numbered.get(row, f"row {row}") for row in range(board.rows)]
        counts = counts_up(opening[:, board.counter_row])
        return Columns(names, board.muscle_rows, board.counter_row if counts else None)

    def disconnect(self) -> None:
        shim, self._shim = self._shim, None
        if shim is not None:
            with suppress(BrainFlowError):
                shim.release_session()


def _board_named(wanted: str) -> tuple[str, Board]:
    for name, board in emg_boards().items():
        if wanted == str(board.number) or letters(wanted).removesuffix("board") == letters(name):
            return name, board
    raise UserError(f"BrainFlow has no EMG board called '{wanted}'. It has {', '.join(emg_boards())}.")


def _settings(name: str, board: Board, place: str) -> Any:
    settings = BrainFlowInputParams()
    if "wifi" in name:
        settings.ip_port = _WIFI_SHIELD_PORT
    path = Path(place).expanduser()
    if path.is_file() or path.suffix.lower() in (".csv", ".txt", ".tsv"):
        check_is_file(path)
        settings.file, settings.master_board = str(path), board.number
    elif _MAC_ADDRESS.fullmatch(place):
        settings.mac_address = place
        if (
            name in _ON_A_SERIAL_PORT
        ):  # The address picks one Ganglion of several; its dongle is still needed.
            settings.serial_port = port_named("")
    elif address := _IP_ADDRESS.fullmatch(place):
        settings.ip_address, settings.ip_port = address[1], int(address[2] or settings.ip_port)
    elif place or name in _ON_A_SERIAL_PORT:
        # macOS has two names for each port, and BrainFlow works only with the second.
        settings.serial_port = port_named(place).replace("/dev/tty.", "/dev/cu.")
    return settings
