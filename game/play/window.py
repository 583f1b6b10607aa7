"""The patient's window as an attendant: its keys become commands, and it shows each scene."""

from collections.abc import Sequence
from dataclasses import replace

import pygame

from game.activity import Activity, Effects, Tick
from game.play.steering import Steering, keys_line
from game.render.view import View
from game.scene import Scene
from intent.engine.link import Link
from intent.messages import TOGGLE_PAUSE, Action, Command

_ACTIONS: dict[int, Action] = {
    pygame.K_SPACE: "switch",
    pygame.K_RETURN: "choose",
    pygame.K_KP_ENTER: "choose",
    pygame.K_RIGHT: "next",
    pygame.K_DOWN: "next",
    pygame.K_TAB: "next",
    pygame.K_LEFT: "previous",
    pygame.K_UP: "previous",
    pygame.K_ESCAPE: "stop",
    pygame.K_s: "skip",
    pygame.K_c: "recentre",
    pygame.K_MINUS: "easier",
    pygame.K_KP_MINUS: "easier",
    pygame.K_PLUS: "harder",
    pygame.K_EQUALS: "harder",
    pygame.K_KP_PLUS: "harder",
}
_GAMEPAD_ACTIONS: dict[int, Action] = {0: "switch", 1: "stop"}


class Window:
    def __init__(self, view: View, link: Link, *, steered: bool, pictured: bool) -> None:
        """`steered` inputs take effort from keys; a `pictured` view always wants the camera's picture."""
        pygame.joystick.init()
        self._view, self._link = view, link
        self._steered, self._pictured = steered, pictured
        self._steering = Steering()
        self._scene = Scene()
        self._typed = ""
        self._last_s: float | None = None

    def commands(self) -> Sequence[Command]:
        commands: list[Command] = []
        for event in pygame.event.get():
            if event.type == pygame.KEYDOWN and event.unicode.isdecimal():
                commands += self._digit(event.unicode)
            elif command := self._command_for(event):
                commands.append(command)
        return commands

    def _digit(self, digit: str) -> list[Command]:
        """In a list a digit chooses. On a scale it only moves the mark, since 10 begins with a 1."""
        panel = self._scene.hud.panel
        if panel is None or panel.ends is None:
            return [Command("choose", int(digit) - 1)] if panel else []
        typed = next((each for each in (self._typed + digit, digit) if each in panel.options), None)
        if typed is None:
            return []
        marked = panel.options.index(typed)
        self._typed = typed
        self._scene = replace(self._scene, hud=replace(self._scene.hud, panel=replace(panel, marked=marked)))
        return [Command("next")] * ((marked - panel.marked) % len(panel.options))

    def _command_for(self, event: pygame.Event) -> Command | None:
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            return Command("quit")
        if event.type == pygame.KEYDOWN:
            return self._key(event)
        if event.type == pygame.JOYBUTTONDOWN and event.button in _GAMEPAD_ACTIONS:
            return Command(_GAMEPAD_ACTIONS[event.button])
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            option = self._view.option_at(event.pos)
            if option is not None:
                return Command("choose", option)
            self._steering.drag_from = event.pos
        elif event.type == pygame.MOUSEBUTTONUP:
            self._steering.drag_from = None
        elif event.type == pygame.JOYDEVICEADDED:
            gamepad = pygame.joystick.Joystick(event.device_index)
            self._steering.gamepads[gamepad.get_instance_id()] = gamepad
        elif event.type == pygame.JOYDEVICEREMOVED:
            self._steering.gamepads.pop(event.instance_id, None)
        return None

    def _key(self, event: pygame.Event) -> Command | None:
        self._typed = ""
        if event.key == pygame.K_F11:
            self._view.toggle_full_screen()
        elif event.key == pygame.K_p:
            return TOGGLE_PAUSE
        return Command(_ACTIONS[event.key]) if event.key in _ACTIONS else None

    def watch(self, tick: Tick, effects: Effects, activity: Activity) -> None:
        if Command("recentre") in tick.commands:
            self._view.recentre()
        scene = activity.scene()
        if self._steered:
            movements = activity.control.movements
            self._link.steer(self._steering.efforts(movements, tick.now_s - (self._last_s or tick.now_s)))
            if movements and not scene.hud.panel:
                scene = replace(
                    scene, hud=replace(scene.hud, keys=f"{keys_line(movements)}\n{scene.hud.keys}")
                )
        self._scene, self._last_s = scene, tick.now_s
        picture = self._link.frame() if self._pictured or scene.hud.camera else None
        self._view.play(effects.sounds)
        self._view.draw(scene, picture, tick.statuses)
