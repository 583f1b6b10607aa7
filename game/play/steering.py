"""Effort from the keyboard, the mouse and a gamepad, for the `keys` and `sim` inputs."""

from collections.abc import Mapping, Sequence

import pygame

from game.words import movement_name, text
from intent.calibration.schedule import USUAL_MOVEMENTS
from intent.hand.movements import OPPOSITE

LETTERS = "qwertyuiadfghjkl"
"""One for each movement in play, in the level's order. S and P are commands."""
_RISE_PER_S = 1.2
_FALL_PER_S = 2.4
_FULL_DRAG_PX = 200
_DEAD_ZONE = 0.15
_STICK_AXES = (1, 0, 3, 2)


def _directions(movements: Sequence[str]) -> list[tuple[str, str | None]]:
    """Pair each movement with its opposite, as the two ends of one stick or drag."""
    pairs: list[tuple[str, str | None]] = []
    for movement in movements:
        if not any(movement in pair for pair in pairs):
            opposite = OPPOSITE.get(movement)
            pairs.append((movement, opposite if opposite in movements else None))
    return pairs


def keys_line(movements: Sequence[str]) -> str:
    named = zip(LETTERS.upper(), movements or USUAL_MOVEMENTS, strict=False)
    return text(
        "steering.keys", keys=" · ".join(f"{key}: {movement_name(movement)}" for key, movement in named)
    )


class Steering:
    """Effort builds while a key is held and falls when it is let go, so tapping holds it part way."""

    def __init__(self) -> None:
        self.gamepads: dict[int, pygame.joystick.JoystickType] = {}
        self.drag_from: tuple[int, int] | None = None
        self._keyed: dict[str, float] = {}

    def efforts(self, movements: Sequence[str], elapsed_s: float) -> Mapping[str, float]:
        movements = movements or USUAL_MOVEMENTS
        held = pygame.key.get_pressed()
        keyed = {
            movement: self._keyed.get(movement, 0.0)
            + elapsed_s * (_RISE_PER_S if held[ord(key)] else -_FALL_PER_S)
            for key, movement in zip(LETTERS, movements, strict=False)
        }
        self._keyed = {movement: min(effort, 1.0) for movement, effort in keyed.items() if effort > 0}
        efforts = dict(self._keyed)
        for axes in self._analogue():
            for (first, second), push in zip(_directions(movements), axes, strict=False):
                movement = first if push < 0 else second
                if movement and abs(push) > _DEAD_ZONE:
                    efforts[movement] = min((abs(push) - _DEAD_ZONE) / (1 - _DEAD_ZONE), 1.0)
        return efforts

    def _analogue(self) -> list[list[float]]:
        """Each device's pushes from -1 to 1, up and down first."""
        pushes = [
            [gamepad.get_axis(axis) for axis in _STICK_AXES if axis < gamepad.get_numaxes()]
            for gamepad in self.gamepads.values()
        ]
        if self.drag_from:
            x, y = pygame.mouse.get_pos()
            pushes.append([(y - self.drag_from[1]) / _FULL_DRAG_PX, (x - self.drag_from[0]) / _FULL_DRAG_PX])
        return pushes
