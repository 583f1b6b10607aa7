"""Muscle signals, from a recording, a device or the simulated arm."""

from intent.decoding import Decoder, Learner
from intent.emg.first import EmgDecoder, EmgLearner
from intent.engine.kinds import Kind, Options
from intent.errors import UserError
from intent.learning.model import Model, Section
from intent.simulation.person import SimulatedPerson
from intent.sources.source import EmgSource, Samples


def _open(where: str, options: Options, person: SimulatedPerson) -> EmgSource:
    if where == "sim":
        from intent.simulation.emg import SimulatedEmg

        return SimulatedEmg(person)
    from intent.sources.emg import open_emg

    return open_emg(where, options.rate_hz, options.channels)


def _decoder(source: EmgSource, model: Model, options: Options) -> Decoder[Samples]:
    section = model.sections["emg"]
    if len(source.channels) != section.settings["channels"]:
        raise UserError(
            f"{source.name} has {len(source.channels)} EMG channels, but {model.name} was calibrated on "
            f"{section.settings['channels']}. Use the same armband, or calibrate again."
        )
    return EmgDecoder(section, source.rate_hz)


def _learner(source: EmgSource, options: Options, earlier: Section | None) -> Learner[Samples]:
    return EmgLearner(source.rate_hz, len(source.channels))


KIND = Kind(open=_open, decoder=_decoder, learner=_learner, needs_model=True)
