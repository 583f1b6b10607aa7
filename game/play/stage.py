"""Sets an engine and a view up for a command, and runs an activity on them."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from game.activity import Activity
from game.play.loop import FRAME_S, Attendant, Unattended, run_hurried, run_in_real_time
from game.play.photographer import Photographer
from game.scene import Hud, Panel, Scene
from game.view_names import ViewName
from game.words import text
from intent.engine.engine import Engine
from intent.engine.inputs import kind_and_place
from intent.engine.link import Link, Setup
from intent.engine.offline import is_recording, with_simulation_calibrated
from intent.engine.process import EngineProcess

if TYPE_CHECKING:
    from game.render.view import View

_NOTICE_EVERY_S = 0.25
_HEADSET_FRAME_S = 1 / 144
"""Only a ceiling: drawing waits for the headset, which sets the pace."""


@dataclass
class Stage:
    link: Link
    view_name: ViewName
    view: "View | None"
    """The open window, if there is one."""
    hurried: bool
    steered: bool

    def run(
        self, activity: Activity, attendants: Sequence[Attendant] = (), screenshot: Path | None = None
    ) -> None:
        """Run the activity to its end. With no window, a stand-in presses the patient's keys."""
        photographer = Photographer(self.link)
        attendants = [*attendants, *[photographer] * bool(screenshot)]
        if self.hurried:
            run_hurried(activity, self.link, attendants)
        else:
            frame_s = _HEADSET_FRAME_S if self.view and self.view_name == "vr" else FRAME_S
            run_in_real_time(activity, self.link, [self._patient(), *attendants], frame_s)
        if screenshot:
            with ExitStack() as stack:
                view = self.view or stack.enter_context(closing(_open_view(self.view_name, headless=True)))
                view.draw(*photographer.moment)
                view.screenshot(screenshot)

    def _patient(self) -> Attendant:
        if self.view is None:
            return Unattended()
        from game.play.window import Window

        return Window(self.view, self.link, steered=self.steered, pictured=self.view_name == "ar")


def _open_view(name: ViewName, headless: bool) -> "View":
    from game.render.opening import open_view  # A run that draws nothing need not load pygame or GL.

    return open_view(name, headless)


class _Notice:
    """Keeps a window alive and informative while it waits."""

    def __init__(self, view: "View | None", title: str) -> None:
        self._view, self._title = view, title
        self._shown_s = 0.0

    def __call__(self, share: float | None = None) -> None:
        if self._view and time.perf_counter() - self._shown_s > _NOTICE_EVERY_S:
            import pygame

            if pygame.event.peek((pygame.QUIT, pygame.WINDOWCLOSE)):
                raise KeyboardInterrupt
            figure = "" if share is None else f"{share:.0%}"
            self._view.draw(Scene(hud=Hud(panel=Panel(self._title, figure=figure))))
            self._shown_s = time.perf_counter()


@contextmanager
def open_stage(
    setup: Setup,
    movements: Sequence[str] = (),
    *,
    view: ViewName = "screen",
    headless: bool = False,
    real_time: bool = False,
) -> Iterator[Stage]:
    """Start the engine and, unless `headless`, the window.

    A simulated input with no model is first calibrated on `movements`, if any are given. Headless, recordings
    and the simulated arm are hurried through in this process, unless `real_time`.
    """
    made_up = [kind == "keys" or where == "sim" for kind, where in map(kind_and_place, setup.inputs)]
    live = not all(made or is_recording(each) for made, each in zip(made_up, setup.inputs, strict=True))
    hurried = headless and not (live or real_time or setup.control)
    if view == "ar" and not setup.picture:
        setup = replace(setup, picture="0")
    with ExitStack() as stack:
        window = None if headless else stack.enter_context(closing(_open_view(view, headless=False)))
        if movements:
            setup = with_simulation_calibrated(setup, movements, _Notice(window, text("waiting.simulation")))
        link: Link
        if hurried:
            link = stack.enter_context(Engine(setup))
        else:
            link = process = stack.enter_context(EngineProcess(setup))
            process.wait_until_open(_Notice(window, text("waiting.inputs")))
        yield Stage(link, view, window, hurried, steered=any(made_up))
