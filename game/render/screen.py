"""The game's window."""

import ctypes
import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import moderngl
import pygame

from game.places import shipped
from game.render.canvas import Canvas, save_png
from game.render.opengl import Size, is_software, needing_opengl
from game.render.quality import Governor
from game.render.sketch import DESIGN_SIZE
from game.render.speaker import Speaker
from game.scene import Scene, Sound
from intent.messages import Status
from intent.sources.source import Frame

TITLE = "mirrorhand"
SMALLEST_SIZE = (480, 320)
_DESKTOP_SHARE = 0.9
_DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
_UNSEEN_DRIVERS = ("offscreen", "dummy")


def _start_video() -> None:
    # Otherwise Windows draws the window small and stretches it. On other systems SDL ignores this.
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    pygame.display.init()


def has_display() -> bool:
    """With no display SDL quietly opens windows that nobody can see, so its choice of driver is checked."""
    # Asking SDL where no display is named would only make Wayland's library complain on the terminal.
    if sys.platform == "linux" and not any(map(os.environ.get, _DISPLAY_VARIABLES)):
        return False
    with suppress(pygame.error):
        _start_video()
        return pygame.display.get_driver() not in _UNSEEN_DRIVERS
    return False


def _first_size() -> Size:
    """Return the design size, or more on a desktop of many pixels, or less on a small one."""
    desktop = pygame.display.get_desktop_sizes()[0]
    room = min(desktop[0] / DESIGN_SIZE[0], desktop[1] / DESIGN_SIZE[1])
    zoom = max(1.0, room / 1.5) if room >= 1 else room * _DESKTOP_SHARE
    return round(DESIGN_SIZE[0] * zoom), round(DESIGN_SIZE[1] * zoom)


def _open_window() -> pygame.Window:
    _start_video()
    for attribute, value in (
        (pygame.GL_CONTEXT_MAJOR_VERSION, 3),
        (pygame.GL_CONTEXT_MINOR_VERSION, 3),
        (pygame.GL_CONTEXT_PROFILE_MASK, pygame.GL_CONTEXT_PROFILE_CORE),
        (pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG, 1),
        (pygame.GL_DEPTH_SIZE, 0),
    ):
        pygame.display.gl_set_attribute(attribute, value)
    window = pygame.Window(TITLE, _first_size(), opengl=True, resizable=True, allow_high_dpi=True)
    window.set_icon(pygame.image.load(shipped("assets") / "icon.png"))
    window.minimum_size = SMALLEST_SIZE
    # A patient who plays with muscles alone touches no key for minutes on end.
    pygame.display.set_allow_screensaver(False)
    return window


class _Sdl:
    """What pygame does not pass on from SDL."""

    def __init__(self) -> None:
        self._library = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)
        self._library.SDL_GL_GetCurrentWindow.restype = ctypes.c_void_p
        self._window = ctypes.c_void_p(self._library.SDL_GL_GetCurrentWindow())

    def size_px(self) -> Size:
        """On a Retina or Wayland screen a window has more pixels than its size says."""
        width, height = ctypes.c_int(), ctypes.c_int()
        self._library.SDL_GL_GetDrawableSize(self._window, ctypes.byref(width), ctypes.byref(height))
        return max(1, width.value), max(1, height.value)

    def wait_for_refresh(self, wait: bool) -> None:
        self._library.SDL_GL_SetSwapInterval(int(wait))


class WindowView:
    """The caller pumps pygame's events and paces the frames."""

    def __init__(self, full_screen: bool = False, canvas_type: type[Canvas] = Canvas) -> None:
        with needing_opengl():
            self.window = _open_window()
            moderngl.init_context()
            self._context = moderngl.get_context()
        self.sdl = _Sdl()
        self.canvas = canvas_type(self._context)
        self._speaker = Speaker()
        software = is_software(self._context)
        self.sdl.wait_for_refresh(not software)
        self.governor = Governor(software)
        self.last_drawn: tuple[Scene, Frame | None] = (Scene(), None)
        self._full_screen = False
        if full_screen:
            self.toggle_full_screen()

    def draw(self, scene: Scene, picture: Frame | None = None, statuses: Sequence[Status] = ()) -> None:
        began_s = time.perf_counter()
        self.last_drawn = (scene, picture)
        self.canvas.draw(scene, picture, self._context.screen, self.sdl.size_px(), self.governor.quality)
        # Waiting here, and not in the flip, leaves the wait for the screen's refresh out of the time.
        self._context.finish()
        self.governor.record(time.perf_counter() - began_s)
        self.window.flip()

    def screenshot(self, path: Path) -> None:
        save_png(self.canvas.photograph(*self.last_drawn, self.sdl.size_px()), path)

    def play(self, sounds: Sequence[Sound]) -> None:
        self._speaker.play(sounds)

    def option_at(self, pixel: tuple[int, int]) -> int | None:
        density = self.sdl.size_px()[0] / self.window.size[0]
        return self.canvas.hud.option_at(pixel[0] * density, pixel[1] * density)

    def toggle_full_screen(self) -> None:
        self._full_screen = not self._full_screen
        if self._full_screen:
            self.window.set_fullscreen(desktop=True)
        else:
            self.window.set_windowed()

    def recentre(self) -> None:
        """A screen has one viewpoint."""

    def close(self) -> None:
        self._context.release()
        self.window.destroy()
        pygame.quit()
