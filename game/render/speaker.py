"""Plays the game's sounds, or stays silent where there is no sound card."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import get_args

import pygame

from game.places import shipped
from game.scene import Sound

_STANDARD_ERROR = 2


def _start_quietly() -> None:
    """With no sound card ALSA writes a page of errors straight to the terminal, so that is muffled."""
    if sys.platform != "linux":
        return pygame.mixer.init()
    terminal = os.dup(_STANDARD_ERROR)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), _STANDARD_ERROR)
        return pygame.mixer.init()
    finally:
        os.dup2(terminal, _STANDARD_ERROR)
        os.close(terminal)


class Speaker:
    def __init__(self) -> None:
        self._sounds: dict[Sound, pygame.mixer.Sound] = {}
        with suppress(pygame.error):
            _start_quietly()
            folder = shipped("assets") / "sounds"
            self._sounds = {name: pygame.mixer.Sound(folder / f"{name}.wav") for name in get_args(Sound)}

    def play(self, sounds: Sequence[Sound]) -> None:
        # The same sound twice at once would only be twice as loud.
        for name in self._sounds.keys() & sounds:
            self._sounds[name].play()
