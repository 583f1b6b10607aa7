"""The camera's newest frame, as a texture."""

import moderngl
import numpy as np

from game.render.opengl import Unit
from intent.sources.source import Frame


class CameraPicture:
    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._texture = context.texture((1, 1), 3)
        self._sent: tuple[float, int] | None = None

    def use(self, frame: Frame, height_px: float) -> None:
        """Bind the frame, with no more rows than are needed to show it `height_px` tall."""
        stride = max(1, int(len(frame.image) / max(height_px, 1)))
        if self._sent != (frame.time_s, stride):
            rows = np.ascontiguousarray(frame.image[::stride])
            size = (rows.shape[1], rows.shape[0])
            if self._texture.size != size:
                self._texture.release()
                self._texture = self._context.texture(size, 3)
                self._texture.swizzle = "BGR1"
                self._texture.repeat_x = self._texture.repeat_y = False
            self._texture.write(rows.data)
            self._sent = (frame.time_s, stride)
        self._texture.use(Unit.PICTURE)
