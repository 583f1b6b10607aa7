"""The engine: inputs in, intents out, one step at a time. It reads no clock."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from types import TracebackType
from typing import Self

from intent.calibration.cues import Cues
from intent.calibration.trainer import Manner
from intent.engine.blending import Witness
from intent.engine.estimates import Interpreter
from intent.engine.fusion import Fusion
from intent.engine.inputs import SILENT_S, Input, VideoInput, kind_and_place, open_input
from intent.engine.link import Setup
from intent.engine.method_choice import options_for
from intent.engine.training import Training
from intent.errors import UserError
from intent.hand.movements import parts_of
from intent.learning.model import Model
from intent.messages import Command, Control, Event, Intent, Prompt, Status
from intent.osc.control import ControlListener
from intent.osc.sending import Sender, refuse_own_stream
from intent.simulation.person import SimulatedPerson
from intent.sources.source import Frame, Source

_IDLE_INTENT_EVERY_S = 0.02
"""While every input is silent, intents still come this often, so that the hand can ease to rest."""


class Engine:
    """A `Link` that runs in the caller's process. Use it in a `with` block."""

    def __init__(self, setup: Setup) -> None:
        _check_one_of_each(setup.inputs)
        self._setup = setup
        self.person = SimulatedPerson(setup.seed)
        self._control = Control()
        self._training: Training | None = None
        self._backdrop: Source[Frame] | None = None
        self._backdrop_frame: Frame | None = None
        self._commands: list[Command] = []
        with ExitStack() as stack:
            self._sender = self._listener = None
            if setup.osc:
                self._sender = Sender(setup.osc, setup.protocol, setup.options.side)
                stack.callback(self._sender.close)
                refuse_own_stream(self._sender.destinations, setup.inputs, setup.control)
            if setup.control:
                self._listener = ControlListener(setup.control, setup.control_from)
                stack.callback(self._listener.close)
            self.inputs: list[Input] = []
            for text in setup.inputs:
                self.inputs.append(open_input(text, options_for([text], setup), self.person))
                stack.callback(self.inputs[-1].close)
            if setup.picture and not any(source.kind.video for source in self.inputs):
                from intent.sources.video import open_video

                self._backdrop = open_video(setup.picture)
                stack.callback(self._backdrop.close)
            self._use(setup.model)
            self._close = stack.pop_all().close
        self.start_s = next((source.source.start_s for source in self.inputs if source.recorded), 0.0)
        self.live = any(source.source.live for source in self.inputs)
        self._now_s = self._heard_s = self.start_s
        self._backdrop_offset_s = 0.0
        self._align(clock_s=0.0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        self._close()

    def _use(self, model: Model) -> None:
        self.model = model
        for source in self.inputs:
            with suppress(*[UserError] if self._setup.will_calibrate and source.kind.needs_model else []):
                source.use(model)
        self.fusion = Fusion([_witness_for(source, model) for source in self.inputs], self._control)

    def _align(self, clock_s: float) -> None:
        """Recordings all start together; live sources keep the clock's time."""
        for source in self.inputs:
            source.offset_s = (clock_s if source.source.live else source.source.start_s) - self.start_s
        if self._backdrop:
            self._backdrop_offset_s = (
                clock_s if self._backdrop.live else self._backdrop.start_s
            ) - self.start_s

    def begin(self, clock_s: float) -> None:
        self._align(clock_s)
        for source in self.inputs:
            if isinstance(source, VideoInput):
                source.go_real_time()

    def _drivers(self) -> list[tuple[Input, Witness]]:
        """The inputs that are ready and whose effort counts."""
        pairs = list(zip(self.inputs, self.fusion.witnesses, strict=True))
        stump_side = [(source, witness) for source, witness in pairs if not witness.intact_side]
        return [(source, witness) for source, witness in stump_side or pairs if source.decoder]

    @property
    def movements(self) -> frozenset[str]:
        return frozenset().union(*(witness.interpreter.working for _, witness in self._drivers()))

    def can_combine(self, movement: str) -> bool:
        for source, witness in self._drivers():
            section = self.model.sections.get(source.kind_name)
            if section and source.kind.one_at_a_time(section):
                if movement in map(self.model.movement_of, section.check.working):
                    return True
            elif witness.interpreter.working.issuperset(parts_of(movement)):
                return True
        return False

    @property
    def finished(self) -> bool:
        return all(source.source.finished for source in self.inputs)

    def step(self, now_s: float) -> Sequence[Intent]:
        self._now_s = now_s
        arrivals = []
        for index, source in enumerate(self.inputs):
            if readings := source.poll(now_s):
                if self._training:
                    self._training.hear(source, readings)
                else:
                    arrivals += [(reading.time_s - source.offset_s, index, reading) for reading in readings]
        intents = []
        if arrivals:
            arrivals.sort(key=lambda arrival: arrival[:2])
            intents = [self.fusion.hear(index, reading, time_s) for time_s, index, reading in arrivals]
            self._heard_s = now_s
        elif self._is_idle(now_s):
            intents = [self.fusion.intent_at(now_s)]
        if intents:
            self.person.see(intents[-1])
        self._exchange_osc(intents, now_s)
        return intents

    def _is_idle(self, now_s: float) -> bool:
        silent = now_s - self._heard_s > SILENT_S
        return silent and not self._training and now_s - self.fusion.time_s >= _IDLE_INTENT_EVERY_S

    def _exchange_osc(self, intents: Sequence[Intent], now_s: float) -> None:
        if self._sender:
            for intent in intents:
                self._sender.send(intent)
            self._sender.beat(now_s)
        if self._listener:
            self._commands += self._listener.commands(now_s)

    def statuses(self) -> Sequence[Status]:
        return [source.status(self._now_s) for source in self.inputs]

    def frame(self) -> Frame | None:
        if self._backdrop:
            for frame in self._backdrop.read(self._now_s + self._backdrop_offset_s):
                self._backdrop_frame = frame
            return self._backdrop_frame
        # Tags come first: theirs is the camera that sees the stump.
        cameras = sorted(self.inputs, key=lambda source: not source.kind.needs_model)
        return next((source.frame for source in cameras if source.frame), None)

    def commands(self) -> Sequence[Command]:
        commands, self._commands = self._commands, []
        return commands

    def prompt(self, prompt: Prompt) -> None:
        self.person.hear(prompt, self._now_s - self.start_s)
        for source in self.inputs:
            source.prompt(prompt)

    def set_control(self, control: Control) -> None:
        self._control = self.person.control = control
        self.fusion.set_control(control)

    def steer(self, efforts: Mapping[str, float]) -> None:
        self.person.keys = efforts

    def publish(self, event: Event) -> None:
        if self._sender:
            self._sender.publish(event)

    def begin_calibration(self, manner: Manner) -> None:
        self._training = Training(self.inputs, self.model, manner)
        self.person.see(None)

    def learn(self, cues: Cues | None) -> Model:
        if self._training is None:
            raise RuntimeError("No calibration was begun.")
        return self._training.learn(cues)

    def end_calibration(self, keep: bool) -> None:
        if self._training:
            training, self._training = self._training, None
            training.end()
            self._use(training.model if keep else self.model)


def _witness_for(source: Input, model: Model) -> Witness:
    section = model.sections.get(source.kind_name) if source.kind.needs_model else None
    intact_side = source.decoder is not None and source.decoder.status().side == "intact"
    return Witness(Interpreter(model, section), intact_side)


def _check_one_of_each(inputs: Sequence[str]) -> None:
    kinds = [kind_and_place(text)[0] for text in inputs]
    for kind in kinds:
        if kinds.count(kind) > 1:
            raise UserError(f"Two of the inputs are {kind}. Give at most one input of each kind.")
