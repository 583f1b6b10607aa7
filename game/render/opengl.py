"""Shader programs, off-screen targets, and what to say when there is no OpenGL."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

import moderngl

from game.places import shipped
from intent.errors import UserError

Size = tuple[int, int]
"""Width and height in pixels."""

GL_VERSION = 330
VIEWING_BLOCK = 0
_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "software", "swiftshader", "basic render")


class Unit(IntEnum):
    """The texture unit of each sampler in the shaders."""

    PICTURE = 0
    SHADOW_MAP = 1
    MARKINGS = 2


@contextmanager
def needing_opengl() -> Iterator[None]:
    """Turn a failure to start OpenGL into advice."""
    try:
        yield
    except Exception as error:  # glcontext raises plain Exception.
        remedy = (
            "On Debian or Ubuntu, run: sudo apt install libgl1 libegl1 libgl1-mesa-dri"
            if sys.platform == "linux"
            else "Install the graphics card maker's newest driver."
        )
        raise UserError(f"OpenGL 3.3 could not be started ({str(error).strip()}). {remedy}") from error


def is_software(context: moderngl.Context) -> bool:
    return any(name in context.info["GL_RENDERER"].lower() for name in _SOFTWARE_RENDERERS)


class Shader:
    """One variant of a file in assets/shaders."""

    def __init__(self, context: moderngl.Context, name: str, *variant: str, **constants: float) -> None:
        folder = shipped("assets") / "shaders"
        head = [f"#version {GL_VERSION} core", *(f"#define {word}" for word in variant)]
        head += [f"#define {word} {value}" for word, value in constants.items()]
        body = [(folder / f"{part}.glsl").read_text(encoding="utf-8") for part in ("common", name)]
        self.program = context.program(
            vertex_shader="\n".join([*head, "#define VERTEX", *body]),
            fragment_shader="\n".join([*head, "#define FRAGMENT", *body]),
        )
        members = {word: self.program[word] for word in self.program}
        self._uniforms = {word: each for word, each in members.items() if isinstance(each, moderngl.Uniform)}
        if isinstance(viewing := members.get("Viewing"), moderngl.UniformBlock):
            viewing.binding = VIEWING_BLOCK
        self.set(**{unit.name.lower(): unit.value for unit in Unit})

    def set(self, **values: bytes | float | tuple[float, ...]) -> None:
        """Set uniforms. Those that this variant has no use for are passed over."""
        for name, value in values.items():
            if (uniform := self._uniforms.get(name)) is None:
                continue
            if isinstance(value, bytes):
                uniform.write(value)
            else:
                uniform.value = value

    def mesh(
        self, vertices: moderngl.Buffer, layout: tuple[str, ...], triangles: moderngl.Buffer | None = None
    ) -> moderngl.VertexArray:
        """Bind a buffer whose rows are `layout`: each an attribute's format and name, as in `3f4 normal`."""
        return self._bound(vertices, layout, "/v", triangles)

    def instances(self, rows: moderngl.Buffer, layout: tuple[str, ...]) -> moderngl.VertexArray:
        return self._bound(rows, layout, "/i", None)

    def _bound(
        self, rows: moderngl.Buffer, layout: tuple[str, ...], usage: str, triangles: moderngl.Buffer | None
    ) -> moderngl.VertexArray:
        formats, names = zip(*(attribute.split() for attribute in layout), strict=True)
        content = [(rows, " ".join(formats) + usage, *names)]
        return self.program.ctx.vertex_array(self.program, content, triangles, 2, skip_errors=True)


class Quad:
    """A shader that places its own four corners."""

    def __init__(self, context: moderngl.Context, name: str, *variant: str) -> None:
        self._shader = Shader(context, name, *variant)
        self._corners = context.vertex_array(self._shader.program, [])

    def draw(self, **uniforms: bytes | float | tuple[float, ...]) -> None:
        self._shader.set(**uniforms)
        self._corners.render(moderngl.TRIANGLE_STRIP, vertices=4)


class Target:
    """A texture to draw into."""

    def __init__(self, context: moderngl.Context, size: Size, samples: int = 0) -> None:
        self.size, self.samples = size, samples
        self.texture = context.texture(size, 4)
        self.texture.repeat_x = self.texture.repeat_y = False
        self._depth = context.depth_renderbuffer(size, samples=samples)
        self._colour = context.renderbuffer(size, samples=samples) if samples else self.texture
        self.framebuffer = context.framebuffer([self._colour], self._depth)
        self.resolved = context.framebuffer([self.texture])

    def refitted(self, size: Size, samples: int = 0) -> "Target":
        """Return this target if it is as asked, or else release it and return one that is."""
        context = self.texture.ctx
        samples = min(samples, context.max_samples)
        if (self.size, self.samples) == (size, samples):
            return self
        self.release()
        return Target(context, size, samples)

    def resolve(self) -> None:
        """Bring `texture` and `resolved` up to date with what was drawn."""
        if self.samples:
            self.texture.ctx.copy_framebuffer(self.resolved, self.framebuffer)

    def release(self) -> None:
        for part in (self.framebuffer, self.resolved, self._colour, self._depth, self.texture):
            part.release()
