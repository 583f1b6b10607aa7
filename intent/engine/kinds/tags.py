"""`tags:0`, `tags:arm.mp4` and `tags:sim`: printed stickers on the stump, seen by a camera."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from intent.calibration.cues import Cues
from intent.engine.kinds import Kind, Options, check_method
from intent.errors import UserError
from intent.learning.model import Model, Section
from intent.simulation.person import SimulatedPerson
from intent.simulation.tags import SimulatedCamera
from intent.sources.source import Frame, Source
from intent.sources.video import frames_of, open_video
from intent.tags.decoder import TagDecoder
from intent.tags.learner import METHODS, TagLearner, method_named
from intent.tags.lens import Lens, load_lens


def _open(where: str, _options: Options, person: SimulatedPerson) -> Source[Frame]:
    return SimulatedCamera(person) if where == "sim" else open_video(where)


def _lens(options: Options) -> Lens | None:
    return load_lens(options.camera) if options.camera else None


def _decoder(source: Source[Frame], model: Model, options: Options) -> TagDecoder:
    section = model.sections["tags"]
    check_method(model, section, method_named(options.method or section.method))
    return TagDecoder(section, source.name, source.live)


def _learner(source: Source[Frame], options: Options, earlier: Section | None) -> TagLearner:
    return TagLearner(source.name, options.method, _lens(options), earlier)


def _evaluate(
    places: Sequence[str], cues: Cues | None, options: Options, plots: Path | None
) -> Mapping[str, Any]:
    from intent.tags.evaluation import evaluate_frames
    from intent.tags.plots import plot_errors, plot_traces

    if len(places) != 1 or cues is None:
        raise UserError("Tags are evaluated on one video at a time, with its cues: tags:VIDEO --cues CSV.")
    method = method_named(options.method)
    with closing(open_video(places[0])) as source:
        figures, traces = evaluate_frames(frames_of(source), source.name, cues, method, _lens(options))
    if plots:
        plot_errors(figures, plots)
        if traces:
            plot_traces(list(figures["held_out_repetitions"]["movements"]), *traces, plots)
    return figures


KIND = Kind(_open, _decoder, _learner, _evaluate, METHODS, needs_model=True, video=True)
