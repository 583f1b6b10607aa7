"""What this computer has and lacks, with how to mend each lack."""

import importlib.util
import os
import platform
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass

from game.places import data_folder, networks_folder
from intent.errors import UserError

_LEAST_FREE_MB = 200


@dataclass(frozen=True)
class Finding:
    subject: str
    ok: bool
    needed: bool
    """Nothing can be played without it."""
    detail: str


def _computer() -> str:
    return f"Python {platform.python_version()} on {platform.platform(terse=True)}, {os.cpu_count()} cores"


def _data_folder() -> str:
    folder = data_folder()
    with tempfile.TemporaryFile(dir=folder):
        free_mb = shutil.disk_usage(folder).free >> 20
    if free_mb < _LEAST_FREE_MB:
        raise UserError(f"Only {free_mb} MB is free for {folder}. Make room, or set MIRRORHAND_HOME.")
    return str(folder)


def _levels() -> str:
    from game.exercises.level import builtin_levels

    return f"{len(builtin_levels())} built in"


def _drawing() -> str:
    from game.render.headless import HeadlessView

    with closing(HeadlessView((64, 36))) as view:
        view.image()
        return view.about()


def _screen() -> str:
    import pygame

    from game.render.screen import has_display

    if not has_display():
        raise UserError("None. Only --headless runs will work until this is run on a desktop.")
    return ", ".join(f"{width}×{height}" for width, height in pygame.display.get_desktop_sizes())


def _sound() -> str:
    import pygame

    from game.render.speaker import Speaker

    Speaker()
    if not pygame.mixer.get_init():
        raise UserError("No speaker was found, so the game will be silent.")
    return "ready"


def _cameras() -> str:
    from intent.sources.webcam import list_cameras

    if not (cameras := list_cameras()):
        raise UserError("None. For tags, the camera input or AR, plug one in and allow programs to use it.")
    return ", ".join(f"{number}: {name}" for number, name in cameras.items())


def _hand_networks() -> str:
    from intent.camera.networks import installed

    if not installed(networks_folder()):
        raise UserError("Not fetched yet. For the camera input, run `mirrorhand models` while online.")
    return "ready"


def _emg_devices() -> str:
    from intent.sources.discovery import find_devices

    if not (devices := find_devices()):
        raise UserError("None on USB. Plug one in, or use emg:lsl, emg:osc/PORT or a recording.")
    return ", ".join(f"{device.name} ({device.input})" for device in devices)


def _vr() -> str:
    if importlib.util.find_spec("xr") is None:
        raise UserError('Not installed. In the mirrorhand folder, run: pip install ".[vr]"')
    return "installed; a headset also needs its maker's OpenXR runtime"


_NEEDED = {"Computer": _computer, "Data folder": _data_folder, "Levels": _levels, "Drawing": _drawing}
_OPTIONAL = {
    "Screen": _screen,
    "Sound": _sound,
    "Cameras": _cameras,
    "Hand networks": _hand_networks,
    "EMG devices": _emg_devices,
    "VR": _vr,
}


def _finding(subject: str, look: Callable[[], str]) -> Finding:
    needed = subject in _NEEDED
    try:
        return Finding(subject, True, needed, look())
    except UserError as error:
        return Finding(subject, False, needed, str(error))
    except (OSError, ImportError) as error:
        return Finding(subject, False, needed, f"{error}. Mend that, or install mirrorhand again.")


def check_computer() -> Iterator[Finding]:
    return (_finding(subject, look) for subject, look in (_NEEDED | _OPTIONAL).items())
