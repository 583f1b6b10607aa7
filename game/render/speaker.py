"""Plays the game's sounds, or stays silent where there is no sound card."""

from collections.abc import Sequence
from contextlib import suppress
from typing import get_args

import pygame

from game.places import shipped
from game.scene import Sound


class Speaker:
    def __init__(self) -> None:
        self._sounds: dict[Sound, pygame.mixer.Sound] = {}
        with suppress(pygame.error):
            pygame.mixer.init()
            folder = shipped("assets") / "sounds"
            self._sounds = {name: pygame.mixer.Sound(folder / f"{name}.wav") for name in get_args(Sound)}

    def play(self, sounds: Sequence[Sound]) -> None:
        # The same sound twice at once would only be twice as loud.
        for name in self._sounds.keys() & sounds:
            self._sounds[name].play()
