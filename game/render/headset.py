"""An OpenXR session that draws with the current OpenGL context."""

import ctypes
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, Literal

import moderngl
import xr

from game.render.controllers import Controllers, matrix_of
from game.render.stereo import EyeView, Tracking
from game.render.transforms import frustum
from intent.errors import UserError

News = Literal["focused", "unfocused", "recentred", "exit"]

_GL_SRGB8_ALPHA8 = 0x8C43
"""The shaders write sRGB, which is what the runtime takes this format to hold."""
_STEREO = xr.ViewConfigurationType.PRIMARY_STEREO
_VIEWS_VALID = xr.ViewStateFlags.POSITION_VALID_BIT | xr.ViewStateFlags.ORIENTATION_VALID_BIT


def _graphics_binding() -> Any:
    if sys.platform == "win32":
        from OpenGL import WGL

        return xr.GraphicsBindingOpenGLWin32KHR(h_dc=WGL.wglGetCurrentDC(), h_glrc=WGL.wglGetCurrentContext())
    from OpenGL import GLX

    return xr.GraphicsBindingOpenGLXlibKHR(
        x_display=GLX.glXGetCurrentDisplay(),
        glx_drawable=GLX.glXGetCurrentDrawable(),
        glx_context=GLX.glXGetCurrentContext(),
    )


@contextmanager
def _explained(problem: str) -> Iterator[None]:
    try:
        yield
    except xr.XrException as error:
        raise UserError(f"{problem}, or use --view screen.") from error


class Headset:
    def __init__(self, context: moderngl.Context) -> None:
        self.running = False
        self._focused = False
        with ExitStack() as stack:
            with _explained("No VR runtime answered. Start SteamVR, Meta Quest Link or Monado"):
                self._instance = xr.create_instance(
                    xr.InstanceCreateInfo(
                        application_info=xr.ApplicationInfo("mirrorhand", api_version=xr.Version(1, 0, 0)),
                        enabled_extension_names=[xr.KHR_OPENGL_ENABLE_EXTENSION_NAME],
                    )
                )
            # Destroying the instance destroys all that was made from it.
            stack.callback(xr.destroy_instance, self._instance)
            with _explained("The VR runtime found no headset. Connect it and switch it on"):
                system = xr.get_system(self._instance, xr.SystemGetInfo(xr.FormFactor.HEAD_MOUNTED_DISPLAY))
            with _explained("The headset could not be drawn to. Use the graphics card that drives it"):
                self._open_session(system, context)
            self.close = stack.pop_all().close

    def _open_session(self, system: Any, context: moderngl.Context) -> None:
        # The specification demands this call before a session is made.
        requirements = xr.get_instance_proc_addr(self._instance, "xrGetOpenGLGraphicsRequirementsKHR")
        ctypes.cast(requirements, xr.PFN_xrGetOpenGLGraphicsRequirementsKHR)(
            self._instance, system, ctypes.byref(xr.GraphicsRequirementsOpenGLKHR())
        )
        binding = _graphics_binding()
        self._session = xr.create_session(
            self._instance,
            xr.SessionCreateInfo(
                system_id=system, next=ctypes.cast(ctypes.pointer(binding), ctypes.c_void_p)
            ),
        )
        self._space = xr.create_reference_space(
            self._session, xr.ReferenceSpaceCreateInfo(xr.ReferenceSpaceType.LOCAL)
        )
        self.controllers = Controllers(self._instance, self._session)
        views = xr.enumerate_view_configuration_views(self._instance, system, _STEREO)
        size = (views[0].recommended_image_rect_width, views[0].recommended_image_rect_height)
        self.eye_size: tuple[int, int] = size
        wanted = xr.SwapchainCreateInfo(
            usage_flags=xr.SwapchainUsageFlags.SAMPLED_BIT | xr.SwapchainUsageFlags.COLOR_ATTACHMENT_BIT,
            format=_GL_SRGB8_ALPHA8, sample_count=1, width=size[0], height=size[1], face_count=1,
            array_size=1, mip_count=1,
        )  # fmt: skip
        self._swapchains = [xr.create_swapchain(self._session, wanted) for _ in views]
        self._framebuffers = [
            [
                context.framebuffer([context.external_texture(image.image, size, 4, 0, "f1")])
                for image in xr.enumerate_swapchain_images(swapchain, xr.SwapchainImageOpenGLKHR)
            ]
            for swapchain in self._swapchains
        ]

    def news(self) -> Iterator[News]:
        """Follow the runtime's events, and pass on those that the game should act on."""
        while True:
            try:
                event = xr.poll_event(self._instance)
            except xr.EventUnavailable:
                return
            if event.type == xr.StructureType.EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING:
                yield "recentred"
            elif event.type == xr.StructureType.EVENT_DATA_INSTANCE_LOSS_PENDING:
                raise xr.InstanceLostError
            elif event.type == xr.StructureType.EVENT_DATA_SESSION_STATE_CHANGED:
                change = ctypes.cast(ctypes.byref(event), ctypes.POINTER(xr.EventDataSessionStateChanged))
                yield from self._enter(xr.SessionState(change.contents.state))

    def _enter(self, state: Any) -> Iterator[News]:
        if state == xr.SessionState.READY:
            xr.begin_session(self._session, xr.SessionBeginInfo(_STEREO))
            self.running = True
        elif state == xr.SessionState.STOPPING:
            xr.end_session(self._session)
            self.running = False
        elif state == xr.SessionState.LOSS_PENDING:
            raise xr.SessionLostError
        elif state == xr.SessionState.EXITING:
            yield "exit"
        if self._focused != (state == xr.SessionState.FOCUSED):
            self._focused = not self._focused
            yield "focused" if self._focused else "unfocused"

    def show(self, draw: Callable[[Tracking, list[moderngl.Framebuffer]], None]) -> bool:
        """Wait until a frame is due, and have `draw` fill each eye. Return whether a frame was wanted."""
        frame = xr.wait_frame(self._session)
        time = frame.predicted_display_time
        with suppress(xr.FrameDiscarded):  # A success in OpenXR, which pyopenxr raises.
            xr.begin_frame(self._session)
        state, views = xr.locate_views(self._session, xr.ViewLocateInfo(_STEREO, time, self._space))
        layers = []
        if frame.should_render and state.view_state_flags & _VIEWS_VALID == _VIEWS_VALID:
            outputs = []
            for swapchain, framebuffers in zip(self._swapchains, self._framebuffers, strict=True):
                outputs.append(framebuffers[xr.acquire_swapchain_image(swapchain)])
                xr.wait_swapchain_image(swapchain, xr.SwapchainImageWaitInfo(xr.INFINITE_DURATION))
            draw(Tracking([_eye(view) for view in views], self.controllers.poses(self._space, time)), outputs)
            whole = xr.Rect2Di(xr.Offset2Di(0, 0), xr.Extent2Di(*self.eye_size))
            shown = []
            for swapchain, view in zip(self._swapchains, views, strict=True):
                xr.release_swapchain_image(swapchain)
                shown.append(
                    xr.CompositionLayerProjectionView(
                        view.pose, view.fov, xr.SwapchainSubImage(swapchain, whole)
                    )
                )
            layer = xr.CompositionLayerProjection(space=self._space, views=shown)
            layers.append(ctypes.byref(layer))
        ending = xr.FrameEndInfo(time, xr.EnvironmentBlendMode.OPAQUE, layers=layers)
        xr.end_frame(self._session, ending)
        return bool(layers)


def _eye(view: Any) -> EyeView:
    angles = (view.fov.angle_left, view.fov.angle_right, view.fov.angle_down, view.fov.angle_up)
    return EyeView(matrix_of(view.pose), frustum(*map(math.tan, angles)))
