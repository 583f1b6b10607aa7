"""Finds the cameras and devices that this computer has."""

import multiprocessing
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import NamedTuple

from intent.errors import UserError


class Choice(NamedTuple):
    input: str
    name: str
    help: str


def _look(network: bool) -> list[Choice]:
    from intent.sources.discovery import find_devices
    from intent.sources.webcam import list_cameras

    found = [
        Choice(device.input, f"Muscle sensors: {device.name}", "Electrodes on the stump.")
        for device in find_devices(network=network)
    ]
    for number, name in list_cameras().items():
        found += [
            Choice(f"tags:{number}", f"Stickers on the stump: {name}", "The camera watches the skin move."),
            Choice(
                f"camera:{number}", f"The intact hand: {name}", "Mirrors the other hand. It needs no sensor."
            ),
        ]
    return found


def find_inputs(network: bool) -> list[Choice]:
    """Look in a process of its own: macOS asks leave to use a camera only on a main thread."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as looker:
        try:
            return looker.submit(_look, network).result()
        except BrokenExecutor as error:
            raise UserError("A device stopped the search. Unplug it, and look again.") from error
