"""The decoded file: one row for each reading of a recording."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from intent.decoding import Reading
from intent.engine.inputs import kind_and_place
from intent.engine.link import Setup
from intent.engine.offline import Progress, decode_recording
from intent.errors import UserError
from intent.hand.joints import JOINTS, Pose
from intent.hand.movements import REST
from intent.learning.model import Model
from intent.messages import Intent
from intent.tables.writing import table_writer

_OWN_COLUMNS = ("file", "time_s", "movement", "confidence", "signal", *JOINTS)
_UNKNOWN_POSE = np.full(len(JOINTS), np.nan)


@dataclass
class Tally:
    rows: int = 0
    faults: Counter[str] = field(default_factory=Counter)
    """The rows whose signal was not `ok`, by the input's advice at about that time."""


def write_decoded(setup: Setup, path: Path, progress: Progress) -> Tally:
    """Decode the setup's one recording into a CSV file."""
    kind, where = kind_and_place(setup.inputs[0])
    section = setup.model.sections.get(kind)
    labels = section.labels if section else ()
    tally = Tally()
    with table_writer(path) as write:
        for batch in decode_recording(setup, progress, tally.faults):
            if batch:
                write(_columns(batch, labels, setup.model, by_model=kind != "camera"))
                tally.rows += len(batch)
        if not tally.rows:
            raise UserError(
                f"{Path(where).name} is too short to decode. Use a recording of a second or more."
            )
    return tally


def _columns(
    batch: Sequence[tuple[Reading, Intent]], labels: Sequence[str], model: Model, by_model: bool
) -> dict[str, ArrayLike]:
    readings = [reading for reading, _ in batch]
    spelt = {model.movement_of(label): label for label in reversed(labels)}
    columns: dict[str, ArrayLike] = {"file": [str(r.file) for r in readings]} if readings[0].file else {}
    columns |= {
        "time_s": np.round([reading.time_s for reading in readings], 6),
        "movement": [
            reading.label or spelt.get(intent.movement, intent.movement) for reading, intent in batch
        ],
        "confidence": np.round([intent.confidence for _, intent in batch], 4),
        "signal": [reading.signal for reading in readings],
    }
    amounts = [reading.activations if reading.values is None else reading.values for reading in readings]
    for label in labels if by_model else ():
        if model.movement_of(label) == REST and readings[0].values is None:
            values = [1.0 - max(reading.activations.values(), default=0.0) for reading in readings]
        else:
            values = [amount.get(label, 0.0) for amount in amounts]
        # A cue may share its name with an angle, as `wrist_flex` does.
        columns[f"{label}_cue" if label in _OWN_COLUMNS else label] = np.array(values, np.float32)
    poses = [intent.pose if by_model else _measured(reading) for reading, intent in batch]
    return columns | dict(zip(JOINTS, np.round(poses, 2).T, strict=True))


def _measured(reading: Reading) -> Pose:
    """A camera's angles are a measurement: none is made up while the hand is out of sight."""
    return _UNKNOWN_POSE if reading.pose is None or reading.signal == "lost" else reading.pose
