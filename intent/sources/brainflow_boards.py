"""What BrainFlow knows of the boards that give EMG."""

import warnings
from functools import cache
from typing import NamedTuple


class Board(NamedTuple):
    number: int
    rate_hz: float
    rows: int
    muscle_rows: tuple[int, ...]
    counter_row: int
    marker_row: int


@cache
def emg_boards() -> dict[str, Board]:
    """Return each board with EMG channels, by names such as `cyton_daisy`. This loads BrainFlow."""
    from brainflow.board_shim import BoardIds, BoardShim

    with warnings.catch_warnings(action="ignore"):  # On Python 3.11 it loads through pkg_resources.
        BoardShim.disable_board_logger()
    real = [board for board in BoardIds if board >= BoardIds.SYNTHETIC_BOARD]
    facts = {board: BoardShim.get_board_descr(board.value) for board in real}
    return {
        board.name.lower().replace("_board", ""): Board(
            board.value,
            float(fact["sampling_rate"]),
            fact["num_rows"],
            tuple(fact["emg_channels"]),
            fact["package_num_channel"],
            fact["marker_channel"],
        )
        for board, fact in facts.items()
        if "emg_channels" in fact
    }
