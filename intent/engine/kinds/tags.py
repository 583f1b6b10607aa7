"""`tags:0`, `tags:arm.mp4` and `tags:sim`: printed stickers on the stump, seen by a camera."""

from intent.engine.kinds import Kind, Options
from intent.errors import UserError
from intent.learning.model import Model, Section
from intent.simulation.person import SimulatedPerson
from intent.simulation.tags import SimulatedCamera
from intent.sources.source import Frame, Source
from intent.sources.video import open_video
from intent.tags.decoder import TagDecoder
from intent.tags.learner import METHODS, TagLearner
from intent.tags.lens import Lens, load_lens


def _open(where: str, _options: Options, person: SimulatedPerson) -> Source[Frame]:
    return SimulatedCamera(person) if where == "sim" else open_video(where)


def _lens(options: Options) -> Lens | None:
    return load_lens(options.camera) if options.camera else None


def _decoder(source: Source[Frame], model: Model, options: Options) -> TagDecoder:
    section = model.sections["tags"]
    if options.method in METHODS and options.method != section.method:
        raise UserError(
            f"{model.name} was calibrated by the method {section.method}. "
            f"Leave out --method, or calibrate again with --method {options.method}."
        )
    return TagDecoder(section, source.name, source.live)


def _learner(source: Source[Frame], options: Options, earlier: Section | None) -> TagLearner:
    return TagLearner(source.name, options.method, _lens(options), earlier)


KIND = Kind(_open, _decoder, _learner, needs_model=True, video=True)
