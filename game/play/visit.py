"""A stored patient at the game: what is set up for them, and the recording of what they do."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal

from game.activity import Activity, Effects, Tick
from game.play.loop import Attendant
from game.records.database import new_id
from game.records.json_columns import now
from game.records.patients import Patient
from game.records.recorder import Recorder
from game.records.sessions import Beginning
from game.records.store import Store
from game.scene import Hud, Scene
from game.scoring.repetition import References, prepare_references
from game.session.programme import Programme
from game.view_names import ViewName
from game.words import text
from intent.engine.link import Setup
from intent.errors import UserError
from intent.messages import Command, Control, Prompt


def for_today(programme: Programme, inputs: Sequence[str] | None, view: ViewName | None) -> Programme:
    """Return the programme with the inputs and view that were asked for, if any were."""
    return programme.model_copy(
        update={"inputs": tuple(inputs or programme.inputs), "view": view or programme.view}
    )


@dataclass(frozen=True)
class Visit:
    store: Store
    patient: Patient
    programme: Programme
    """The one to follow today, with today's inputs and view. It need not be the stored one."""
    extras: Setup
    """Options, OSC and a model to use over the stored one. Its inputs are not used."""
    headless: bool = False
    real_time: bool = False
    attendants: Sequence[Attendant] = ()
    warn: Callable[[str], None] = lambda _message: None
    """Told when records have to wait."""
    session_id: str = field(default_factory=new_id)

    def setup(self, needs_sensor: bool = True) -> Setup:
        """Where no sensor is needed, none is opened."""
        programme, extras = self.programme, self.extras
        if needs_sensor and not programme.inputs:
            raise UserError(
                f"No input is chosen for {self.patient.pseudonym}. Choose one in the console, or use --input."
            )
        inputs = programme.inputs if needs_sensor else ("keys",)
        model = self.store.patients.model(self.patient.id, inputs)
        if extras.model.sections or extras.model.mapping:
            model = model.merged_with(extras.model)
        options = replace(extras.options, side=programme.profile.side)
        return replace(extras, inputs=inputs, model=model, options=options)

    def references(self) -> References:
        trials = self.store.references.trials(self.patient.id, inputs=self.programme.inputs)
        return prepare_references(trials["baseline"], trials["intact"], trials["clinic"])

    @property
    def seed(self) -> int:
        """Another for each session, so that the order of the tasks cannot be learnt."""
        return self.store.sessions.count(self.patient.id)

    def beginning(self, kind: Literal["session", "level"]) -> Beginning:
        patient = self.patient
        place: Literal["clinic", "home"] = "home" if patient.home_folder else "clinic"
        return Beginning(
            self.session_id, patient.id, now(), kind, place, patient.stage, self.programme.inputs
        )

    @contextmanager
    def recording(self) -> Iterator[Recorder]:
        """Speak the patient's language, and yield what stores their records."""
        os.environ["MIRRORHAND_LANGUAGE"] = self.programme.profile.language
        with Recorder(self.store.folder, lambda problem: self.warn(text(f"records.{problem}"))) as recorder:
            yield recorder


class Recorded:
    """An `Activity` around another. It retries records that are waiting, and says so on the screen.

    With any still waiting at the end it stays open, unless it is told to quit.
    """

    def __init__(self, inner: Activity, recorder: Recorder) -> None:
        self.inner = inner
        self.remark = ""
        """A line to add to the card that is showing."""
        self._recorder = recorder
        self._quitting = False

    @property
    def prompt(self) -> Prompt:
        return self.inner.prompt

    @property
    def control(self) -> Control:
        return self.inner.control

    @property
    def finished(self) -> bool:
        return self.inner.finished and (self._quitting or not self._recorder.waiting)

    @property
    def warning(self) -> str:
        return text(f"records.{self._recorder.problem}") if self._recorder.problem else ""

    def update(self, tick: Tick) -> Effects:
        self._quitting |= any(command.action == "quit" for command in tick.commands)
        self._recorder.retry()
        return Effects() if self.inner.finished else self.inner.update(tick)

    def scene(self) -> Scene:
        scene = self.inner.scene()
        if self.warning:
            if self.inner.finished:
                return Scene(hud=Hud(notice=self.warning))
            return replace(scene, hud=replace(scene.hud, notice=scene.hud.notice or self.warning))
        if self.remark and (panel := scene.hud.panel):
            panel = replace(panel, lines=(*panel.lines, self.remark))
            return replace(scene, hud=replace(scene.hud, panel=panel))
        return scene

    def unattended_choice(self) -> Command | None:
        return Command("quit") if self.inner.finished else self.inner.unattended_choice()
