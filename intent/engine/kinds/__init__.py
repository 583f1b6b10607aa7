"""The kinds of input. Each is a module here that defines `KIND`, and a name in `NAMES`."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from intent.calibration.cues import Cues
from intent.decoding import Decoder, Learner
from intent.errors import UserError
from intent.hand.joints import Side
from intent.learning.model import Model, Section
from intent.simulation.person import SimulatedPerson
from intent.sources.source import Source

NAMES = ("emg", "tags", "camera", "osc", "replay", "keys")

Item = TypeVar("Item")


@dataclass(frozen=True)
class Options:
    """What the user said about the inputs, and the paths that the engine is handed."""

    method: str | None = None
    rate_hz: float | None = None
    channels: tuple[str, ...] = ()
    camera: Path | None = None
    """The camera's calibration, as JSON."""
    side: Side = "right"
    """The missing side, which the virtual limb stands for."""
    loop: bool = False
    """Start a replay again when it ends."""
    assets: Path | None = None
    """The folder of shipped assets, with our own trained models."""
    cache: Path | None = None
    """The folder where pretrained networks are kept."""


@dataclass(frozen=True)
class Kind(Generic[Item]):
    open: Callable[[str, Options, SimulatedPerson], Source[Item]]
    """Opens what follows the colon. `sim` there means the simulated person's arm."""
    decoder: Callable[[Any, Model, Options], Decoder[Item]]
    """Given the opened source. Raises `UserError` if the model does not fit it."""
    learner: Callable[[Any, Options, Section | None], Learner[Item]] | None = None
    """Given the opened source. With an earlier section, it does a short refresh of that."""
    evaluate: Callable[[Sequence[str], Cues | None, Options, Path | None], Mapping[str, Any]] | None = None
    """Cross-validates recordings, draws plots in the folder, and returns JSON-ready figures."""
    methods: tuple[str, ...] = ()
    """The names that `--method` may give."""
    needs_model: bool = False
    one_at_a_time: Callable[[Section], bool] = lambda _section: False
    """The decoder picks one label, so it makes only the combined movements that it was calibrated on."""
    video: bool = False
    """Items are `Frame`s. Live, such an input is decoded in a thread of its own."""


def check_method(model: Model, section: Section, asked: str | None) -> None:
    """Raise `UserError` if another method is asked for than the one that the section was calibrated by."""
    if asked and asked != section.method:
        raise UserError(
            f"{model.name} was calibrated by the method {section.method}. "
            f"Leave out --method, or calibrate again with --method {asked}."
        )


def kind_named(name: str) -> Kind[Any]:
    if name not in NAMES:
        raise UserError(
            f"There is no kind of input called '{name}'. "
            "Use sim, keys, or KIND:WHERE, such as emg:arm.csv, tags:0 or camera:0."
        )
    kind: Kind[Any] = importlib.import_module(f"{__name__}.{name}").KIND
    return kind
