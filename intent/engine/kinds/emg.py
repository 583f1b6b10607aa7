"""Muscle signals, from a recording, a device or the simulated arm."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from intent.calibration.cues import Cues
from intent.decoding import Decoder, Learner
from intent.emg.decoder import EmgDecoder
from intent.emg.form import Form
from intent.emg.learner import EmgLearner
from intent.emg.methods import METHODS, PROPORTIONAL, method_named
from intent.emg.spectrum import top_hz_at
from intent.engine.kinds import Kind, Options, check_method
from intent.errors import UserError
from intent.learning.model import Model, Section
from intent.simulation.person import SimulatedPerson
from intent.sources.source import EmgSource, Samples

_RATE_SLACK = 0.93
"""A device's measured rate differs by a few percent from day to day."""


def _open(where: str, options: Options, person: SimulatedPerson) -> EmgSource:
    if where == "sim":
        from intent.simulation.emg import SimulatedEmg

        return SimulatedEmg(person)
    from intent.sources.emg import open_emg

    return open_emg(where, options.rate_hz, options.channels)


def _check_fits(source: EmgSource, section: Section, model_name: str) -> None:
    form = Form.read(section.arrays)
    if len(source.channels) != len(form.gains):
        count = len(source.channels)
        raise UserError(
            f"{source.name} has {count} EMG channel{'s' * (count != 1)}, but {model_name} was calibrated on "
            f"{len(form.gains)}. Use the same armband, or calibrate again."
        )
    rate_hz = section.settings["rate_hz"]
    # Features are defined in hertz, so they carry over to any rate that covers the same band.
    same_band = _RATE_SLACK < form.top_hz / top_hz_at(source.rate_hz) < 1 / _RATE_SLACK
    if not (form.envelope or same_band):
        raise UserError(
            f"{source.name} is sampled at {source.rate_hz:.0f} Hz, but {model_name} was calibrated at "
            f"{rate_hz:.0f} Hz. Use the same rate, or calibrate again."
        )


def _decoder(source: EmgSource, model: Model, options: Options) -> Decoder[Samples]:
    section = model.sections["emg"]
    check_method(model, section, method_named(options.method))
    _check_fits(source, section, model.name)
    return EmgDecoder(section, source.rate_hz)


def _learner(source: EmgSource, options: Options, earlier: Section | None) -> Learner[Samples]:
    if earlier:
        _check_fits(source, earlier, "the model")
    return EmgLearner(source, method_named(options.method), earlier)


def _evaluate(
    places: Sequence[str], cues: Cues | None, options: Options, folder: Path | None
) -> Mapping[str, Any]:
    from intent.emg.evaluation import evaluate

    method = method_named(options.method)
    with ExitStack() as stack:
        sources = [stack.enter_context(closing(_open(place, options, SimulatedPerson()))) for place in places]
        return evaluate(sources, cues, method, folder)


KIND = Kind(
    open=_open,
    decoder=_decoder,
    learner=_learner,
    evaluate=_evaluate,
    methods=METHODS,
    needs_model=True,
    one_at_a_time=lambda section: section.method != PROPORTIONAL,
)
