"""Opens the view that was asked for, importing only what it needs."""

import os
import sys
from importlib.util import find_spec

from game.render.canvas import Canvas
from game.render.headless import HeadlessView
from game.render.screen import WindowView, has_display
from game.render.view import View
from game.view_names import ViewName
from intent.errors import UserError


def open_view(name: ViewName, headless: bool) -> View:
    """With no window there is no headset either, so headless VR is drawn as on a screen."""
    canvas_type = Canvas
    if name == "ar":
        from game.render.ar import ArCanvas

        canvas_type = ArCanvas
    if headless:
        return HeadlessView(canvas_type=canvas_type)
    if name == "vr" and not (find_spec("xr") and find_spec("OpenGL")):
        raise UserError(
            "VR needs mirrorhand's `vr` extra, on Windows or Linux. "
            'Run `pip install ".[vr]"` in the mirrorhand folder, or use --view screen.'
        )
    if not has_display():
        raise UserError("There is no screen to open a window on. Use --headless, or run this on a desktop.")
    if name == "vr":
        # The OpenXR loader's own report of a missing runtime would bury ours.
        os.environ.setdefault("XR_LOADER_DEBUG", "none")
        if sys.platform == "linux":
            # The window is X11's even on a Wayland desktop, where PyOpenGL would otherwise look for EGL.
            os.environ.setdefault("PYOPENGL_PLATFORM", "glx")
        from game.render.vr import VrView

        return VrView()
    return WindowView(canvas_type=canvas_type)
