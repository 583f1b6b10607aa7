"""Keeps the most telling moment of a run, for a screenshot."""

from collections.abc import Sequence

from game.activity import Activity, Effects, Tick
from game.scene import Scene
from intent.engine.link import Link
from intent.messages import Command, Status
from intent.sources.source import Frame

Moment = tuple[Scene, Frame | None, Sequence[Status]]


class Photographer:
    """Prefers the instant before the last completed repetition ends, then any with the limb in the clear."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._latest: Moment = (Scene(), None, ())
        self.moment: Moment = self._latest
        self._rank = 0

    def commands(self) -> Sequence[Command]:
        return ()

    def watch(self, tick: Tick, effects: Effects, activity: Activity) -> None:
        endings = [event.value for event in effects.events if event.kind == "repetition"]
        scene = self._latest[0]
        clear = bool(scene.limbs) and not (scene.hud.panel and scene.hud.panel.place == "centre")
        rank = clear * (1 + bool(endings) + any(endings))
        if rank >= self._rank:
            self.moment, self._rank = (scene, self._link.frame(), self._latest[2]), rank
        self._latest = (activity.scene(), None, tick.statuses)
