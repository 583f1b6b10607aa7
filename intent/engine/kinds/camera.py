"""`camera:0`, `camera:clip.mp4` and `camera:photos/`: the intact hand, which the missing one mirrors."""

from intent.camera.decoder import CameraDecoder
from intent.camera.learner import CameraLearner
from intent.camera.methods import ERROR_DEG, method_named
from intent.camera.personal import Correction
from intent.engine.kinds import Kind, Options, check_method
from intent.hand.joints import other_side
from intent.learning.model import Model, Section
from intent.simulation.person import SimulatedPerson
from intent.sources.source import Frame, Source
from intent.sources.video import open_video


def _open(where: str, _options: Options, _person: SimulatedPerson) -> Source[Frame]:
    return open_video(where)


def _measuring(method: str, options: Options, correction: Correction | None = None) -> CameraDecoder:
    if options.assets is None or options.cache is None:
        raise RuntimeError("The camera needs the folders of assets and of networks.")
    return CameraDecoder(method, other_side(options.side), options.assets, options.cache, correction)


def _decoder(_source: Source[Frame], model: Model, options: Options) -> CameraDecoder:
    section = model.sections.get("camera")
    if section is None:
        return _measuring(method_named(options.method), options)
    check_method(model, section, method_named(options.method or section.method))
    return _measuring(section.method, options, Correction.from_section(section))


def _learner(_source: Source[Frame], options: Options, _earlier: Section | None) -> CameraLearner:
    method = method_named(options.method)
    return CameraLearner(_measuring(method, options), method, other_side(options.side))


KIND = Kind(_open, _decoder, _learner, methods=tuple(ERROR_DEG), video=True)
