"""Calibrating and decoding with no screen: on recordings, and on the simulated arm."""

import dataclasses
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import cast

import numpy as np

from intent.calibration.cues import Cues, Labels
from intent.calibration.schedule import full_schedule, labels_of
from intent.calibration.trainer import Manner
from intent.decoding import Reading
from intent.engine.engine import Engine
from intent.engine.inputs import Input, kind_and_place, open_input
from intent.engine.kinds import Options
from intent.engine.link import Setup
from intent.engine.method_choice import options_for
from intent.engine.training import Training
from intent.errors import UserError
from intent.learning.model import Model
from intent.messages import Intent
from intent.simulation.person import SimulatedPerson
from intent.sources.cue_files import on_clock_from, read_cues
from intent.sources.emg import is_device
from intent.sources.source import EmgSource

Progress = Callable[[float], None]

_SIMULATED_STEP_S = 0.5
_BETWEEN_RECORDINGS_S = 10.0


def _unwatched(_share: float) -> None:
    pass


def is_recording(text: str) -> bool:
    """Tell a file from a device without opening it. A name that looks like a file's counts, found or not."""
    kind, where = kind_and_place(text)
    if kind in ("keys", "osc") or where == "sim" or where.isdecimal():
        return False
    return kind != "emg" or not is_device(where)


def _batches(source: Input, progress: Progress) -> Iterator[Sequence[Reading]]:
    if not source.recorded:
        raise UserError(f"{source.source.name} is live, and this needs a recording. See `mirrorhand record`.")
    while not source.source.finished:
        yield source.poll(math.inf)
        progress(source.source.progress)


def decode_recording(
    setup: Setup, progress: Progress = _unwatched, faults: Counter[str] | None = None
) -> Iterator[list[tuple[Reading, Intent]]]:
    """Yield, batch by batch, each reading of one recording with the intent that it gives.

    `faults` counts the readings whose signal is not `ok`, by the input's advice at about that time.
    """
    with Engine(setup) as engine:
        source = engine.inputs[0]
        for readings in _batches(source, progress):
            if faults is not None and (count := sum(reading.signal != "ok" for reading in readings)):
                faults[source.status(engine.start_s).advice] += count
            yield [(reading, engine.fusion.hear(0, reading, reading.time_s)) for reading in readings]


def own_cues(source: Input) -> Cues | None:
    """Return the labels that a recording carries, if its kind can carry any."""
    read_cues: Callable[[], Cues | None] | None = getattr(source.source, "cues", None)
    return read_cues() if read_cues else None


def cues_of(recording: str, options: Options, cue_file: Path | None) -> Cues | None:
    """Return a file's cues on the recording's clock, or with no file the recording's own labels."""
    with closing(open_input(recording, options, SimulatedPerson())) as source:
        return on_clock_from(read_cues(cue_file), source.source.start_s) if cue_file else own_cues(source)


def calibrate_recordings(
    setup: Setup, cues: Cues | None = None, refresh: bool = False, progress: Progress = _unwatched
) -> Model:
    """Learn from recordings made side by side, or from several labelled EMG recordings made in turn.

    `cues` are on the first recording's clock. Without them, a recording's own labels serve, or else a video
    of the intact hand teaches.
    """
    kinds = [kind_and_place(text)[0] for text in setup.inputs]
    in_turn = len(kinds) > 1 and set(kinds) == {"emg"} and cues is None
    inputs = setup.inputs[:1] if in_turn else setup.inputs
    with Engine(dataclasses.replace(setup, inputs=inputs, will_calibrate=True)) as engine:
        cues = on_clock_from(cues, engine.start_s) if cues else _first_own_cues(engine)
        if cues is None and all(source.kind.needs_model for source in engine.inputs):
            raise _unlabelled(engine.inputs[0])
        manner: Manner = "taught" if cues is None else "refresh" if refresh else "full"
        training = Training(engine.inputs, setup.model, manner)
        if in_turn:
            return training.learn(_feed_in_turn(engine.inputs[0], setup, progress))
        for source in engine.inputs:
            for readings in _batches(source, progress):
                training.hear(source, readings)
        return training.learn(cues)


def _unlabelled(source: Input) -> UserError:
    return UserError(
        f"{source.source.name} does not say which movement was made when. "
        "Give it a `label` column, or name a file of cues with --cues."
    )


def _first_own_cues(engine: Engine) -> Cues | None:
    for source in engine.inputs:
        if cues := own_cues(source):
            return dataclasses.replace(cues, time_s=cues.time_s - source.offset_s)
    return None


def _feed_in_turn(first: Input, setup: Setup, progress: Progress) -> Labels:
    """Lay the recordings end to end for the first one's learner, and return their labels on that clock."""
    parts: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
    end_s, repetitions_before, numbered = 0.0, 0, True
    for number, text in enumerate(setup.inputs):
        with closing(open_input(text, setup.options, SimulatedPerson())) as source:
            labels = own_cues(source)
            if not isinstance(labels, Labels):
                raise _unlabelled(source)
            _check_alike(first, source)
            shift_s = end_s + _BETWEEN_RECORDINGS_S - source.source.start_s
            while first.learner and not source.source.finished:
                for samples in source.source.read(math.inf):
                    first.learner.push(dataclasses.replace(samples, time_s=samples.time_s + shift_s))
                    end_s = samples.time_s[-1] + shift_s
                progress((number + source.source.progress) / len(setup.inputs))
        numbered &= labels.repetitions is not None
        repetitions = (
            np.zeros(len(labels.time_s), np.int64) if labels.repetitions is None else labels.repetitions
        )
        parts.append(
            (labels.time_s + shift_s, labels.labels, repetitions - repetitions.min() + repetitions_before)
        )
        repetitions_before = parts[-1][2].max() + 1
    time_s, names, repetitions = map(np.concatenate, zip(*parts, strict=True))
    return Labels(time_s, names, repetitions if numbered else None)


def _check_alike(first: Input, other: Input) -> None:
    one, two = (cast(EmgSource, each.source) for each in (first, other))
    if len(one.channels) != len(two.channels) or not math.isclose(one.rate_hz, two.rate_hz, rel_tol=0.05):
        raise UserError(
            f"{one.name} has {len(one.channels)} channels at {one.rate_hz:.0f} Hz, but {two.name} has "
            f"{len(two.channels)} at {two.rate_hz:.0f} Hz. Calibrate on recordings from one armband."
        )


def calibrate_simulated(setup: Setup, movements: Sequence[str], progress: Progress = _unwatched) -> Model:
    """Take the simulated person through a whole calibration, faster than real time."""
    steps = full_schedule(movements)
    total_s = sum(step.duration_s for step in steps)
    with Engine(
        Setup(setup.inputs, setup.model, setup.options, will_calibrate=True, seed=setup.seed)
    ) as engine:
        engine.begin_calibration("full")
        done, now_s = [], 0.0
        for step in steps:
            done.append((now_s, step))
            engine.prompt(step.prompt)
            for _ in range(round(step.duration_s / _SIMULATED_STEP_S)):
                now_s += _SIMULATED_STEP_S
                engine.step(now_s)
                progress(now_s / total_s)
        return engine.learn(labels_of(done))


def with_simulation_calibrated(
    setup: Setup, movements: Sequence[str], progress: Progress = _unwatched
) -> Setup:
    """Return the setup with a model for each simulated input that lacks one."""
    places = map(kind_and_place, setup.inputs)
    lacking = tuple(
        f"{kind}:sim" for kind, where in places if where == "sim" and kind not in setup.model.sections
    )
    if not lacking:
        return setup
    simulated = dataclasses.replace(setup, inputs=lacking, options=options_for(lacking, setup))
    model = calibrate_simulated(simulated, movements, progress)
    return dataclasses.replace(setup, model=model)
